// picture/host.hpp in Vulkan.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <glm/gtc/packing.hpp>

#include "gpu.hpp"
#include "picture/rig.hpp"
#include "sward/vulkan/glslang_compiler.hpp"

namespace sward::testing {
namespace {

void clear_attachment(const VkClearAttachment& what, const std::optional<Area>& area) {
    Drawing drawing = test_gpu().drawing;
    drawing.scissor = area;
    drawing.fragments.reset();
    const VkClearRect rectangle{drawing.describe().scissor, 0, 1};
    drawing.render([&] { vkCmdClearAttachments(test_gpu().commands, 1, &what, 1, &rectangle); });
}

void to_vulkan_depth(gl::CameraPose& pose) {
    for (std::size_t column = 0; column < 16; column += 4)
        pose.projection.at(column + 2) = 0.5F * (pose.projection.at(column + 2) + pose.projection.at(column + 3));
}

template <class Texel, class Convert>
Image image_of(const GpuImage& from, int layer, const Convert& convert) {
    const std::vector<std::byte> bytes = from.read(sizeof(Texel), layer);
    Image image =
        Image::blank(static_cast<int>(from.sampled.extent.width), static_cast<int>(from.sampled.extent.height));
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        Texel texel{};
        std::memcpy(&texel, &bytes[i * sizeof texel], sizeof texel);
        image.pixels[i] = convert(texel);
    }
    return image;
}

}  // namespace

void GpuTest::SetUp() {
    const Status opened = Gpu::open();
    if (!opened && std::getenv("CI") == nullptr) GTEST_SKIP() << opened.error().message;
    ASSERT_TRUE(succeeded(opened));
}

// Objects that are left over are reported as the device is destroyed.
void GpuTest::TearDown() {
    Gpu::close();
    std::vector<std::string>& messages = validation_messages();
    EXPECT_EQ(messages.size(), 0U) << messages.front() << "\n" << messages.back();
}

BackendOptions backend_options() {
    return {.device = test_gpu().headless->host(),
            .settings = settings_under_test(),
            .host_set_layouts = {test_gpu().host_layout},
            .compiler = vulkan::compile_with_glslang};
}

Result<Backend> Backend::create(const BackendOptions& options) {
    Result<vulkan::Backend> native = vulkan::Backend::create(options);
    if (!native) return native.error();
    if (Status status = native->set_host_sets({&test_gpu().host_set, options.host_set_layouts.size()}); !status)
        return status.error();
    return Backend(std::move(*native));
}

Backend::~Backend() {
    if (native_) test_gpu().flush();
}

std::uint32_t Backend::texture_of(std::uint32_t texture) {
    const auto found = test_gpu().textures.find(texture);
    if (found == test_gpu().textures.end()) return texture;
    found->second->settle();
    vulkan::HostImage image = found->second->sampled;
    image.flipped = test_gpu().drawing.flipped;
    image.depth_range = test_gpu().drawing.depth_range;
    return value_of(native_->add_texture(image));
}

gl::CameraView Backend::adapted(gl::CameraView view) {
    view.occluders.texture = texture_of(view.occluders.texture);
    if (std::exchange(view.depth.zero_to_one, true)) return view;
    to_vulkan_depth(view.pose);
    if (view.previous) to_vulkan_depth(*view.previous);
    if (view.second_eye) to_vulkan_depth(view.second_eye->pose);
    if (view.second_eye && view.second_eye->previous) to_vulkan_depth(*view.second_eye->previous);
    return view;
}

Status Backend::update(gl::Frame frame) {
    test_gpu().flush();
    frame.ground.texture = texture_of(frame.ground.texture);
    return native_->update(test_gpu().commands, frame);
}

Status Backend::cull(gl::Camera& camera, const gl::CameraView& view) {
    return native_->cull(test_gpu().commands, camera, adapted(view));
}

Status Backend::cull_shadow(gl::Camera& camera, const gl::CameraView& view, const gl::Camera& parent) {
    return native_->cull_shadow(test_gpu().commands, camera, adapted(view), parent);
}

Status Backend::cull_shadow_ahead(gl::Camera& camera, const gl::CameraView& view, const gl::CameraView& parent_view) {
    return native_->cull_shadow_ahead(test_gpu().commands, camera, adapted(view), adapted(parent_view));
}

Status Backend::draw(const gl::Camera& camera, gl::DrawOptions options) {
    Gpu& gpu = test_gpu();
    // OpenGL lets a draw that is refused have no target.
    std::optional<Target> stand_in;
    if (gpu.drawing.target == nullptr) stand_in.emplace().begin();
    options.shadows.texture = texture_of(options.shadows.texture);
    if (!std::exchange(options.shadows.depth.zero_to_one, true))
        std::ranges::for_each(options.shadows.cascades, to_vulkan_depth);
    vulkan::Target target = gpu.drawing.describe();
    if (options.antialias) target.depth_texture = texture_of(gpu.drawing.target->depth->id);
    Result<vulkan::PreparedPass> pass = native_->prepare(gpu.commands, camera, target, options);
    if (!pass) return pass.error();
    Status status;
    gpu.drawing.render([&] { status = native_->draw(gpu.commands, std::move(*pass)); });
    return status;
}

Status Backend::finish() {
    Status status;
    for (int round = 0; status && round < 2; ++round) {
        test_gpu().flush();
        status = native_->note_idle(test_gpu().commands);
    }
    return status;
}

Target::Target(const TargetShape& target_shape) : shape(target_shape), parts_(std::make_unique<Parts>()) {
    const VkFormat colour =
        shape.colour_format == ColourFormat::floats ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R16G16B16A16_SFLOAT;
    for (int i = 0; i < shape.outputs; ++i) {
        parts_->colours.push_back(std::make_unique<GpuImage>(colour, shape.width, shape.height, shape.samples));
        parts_->colour_formats.push_back(colour);
    }
    constexpr std::array depths{VK_FORMAT_D32_SFLOAT, VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT_S8_UINT};
    parts_->depth = std::make_unique<GpuImage>(depths.at(static_cast<std::size_t>(shape.depth_format)), shape.width,
                                               shape.height, shape.samples, shape.layers);
}

Target::~Target() {
    if (test_gpu().drawing.target == parts_.get()) test_gpu().drawing.target = nullptr;
}

void Target::begin(const gl::DepthConvention& depth, int layer) const {
    Drawing& drawing = test_gpu().drawing;
    drawing.target = parts_.get();
    drawing.layer = layer;
    drawing.viewport = {0, 0, shape.width, shape.height};
    drawing.flipped = false;
    for (int i = 0; i < shape.outputs; ++i) fill_colour(i, glm::vec4(0));
    clear_attachment(
        {.aspectMask = parts_->depth->aspects, .clearValue = {.depthStencil = {depth.reversed ? 0.0F : 1.0F, 0}}}, {});
}

Image Target::read(int output) const {
    const GpuImage& colour = *parts_->colours.at(static_cast<std::size_t>(output));
    if (shape.samples > 0) {
        const Target resolved({.width = shape.width, .height = shape.height, .colour_format = shape.colour_format});
        const VkImageResolve all{colour.layer_of(0),
                                 {},
                                 colour.layer_of(0),
                                 {},
                                 {colour.sampled.extent.width, colour.sampled.extent.height, 1}};
        const GpuImage& single = *resolved.parts_->colours[0];
        colour.settle(copied_from);
        single.settle(copied_to);
        vkCmdResolveImage(test_gpu().commands, colour.image, copied_from, single.image, copied_to, 1, &all);
        return resolved.read();
    }
    const Image image = shape.colour_format == ColourFormat::floats
                            ? image_of<glm::vec4>(colour, 0, std::identity{})
                            : image_of<glm::uint64>(colour, 0, glm::unpackHalf4x16);
    save_if_asked(image);
    return image;
}

Image Target::read_depth(int layer) const {
    if (shape.depth_format != DepthFormat::shorts)
        return image_of<float>(*parts_->depth, layer, [](float depth) { return glm::vec4(depth); });
    return image_of<std::uint16_t>(*parts_->depth, layer,
                                   [](std::uint16_t depth) { return glm::vec4(depth) / 65535.0F; });
}

void Target::copy_depth(const Target& from, int layer, int x, int y) const {
    const GpuImage& source = *from.parts_->depth;
    const VkImageCopy region{source.layer_of(layer),
                             {},
                             parts_->depth->layer_of(0),
                             {x, y, 0},
                             {source.sampled.extent.width, source.sampled.extent.height, 1}};
    source.settle(copied_from);
    parts_->depth->settle(copied_to);
    vkCmdCopyImage(test_gpu().commands, source.image, copied_from, parts_->depth->image, copied_to, 1, &region);
}

std::uint32_t Target::depth_texture() const { return parts_->depth->id; }

void set_viewport(const Area& area) { test_gpu().drawing.viewport = area; }
void set_origin(gl::ClipOrigin origin) { test_gpu().drawing.flipped = origin == gl::ClipOrigin::upper_left; }
void set_scissor(const std::optional<Area>& area) { test_gpu().drawing.scissor = area; }
void set_depth_range(float nearest, float farthest) { test_gpu().drawing.depth_range = {nearest, farthest}; }
void set_depth_bias(float slope, float units) { test_gpu().drawing.bias = {.constant = units, .slope = slope}; }

void stencil_out(const Area& area) {
    clear_attachment({.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT, .clearValue = {.depthStencil = {0, 1}}}, area);
    test_gpu().drawing.stencil = {.compareOp = VK_COMPARE_OP_EQUAL, .compareMask = 0xff};
}

void fill_colour(int output, const glm::vec4& colour) {
    clear_attachment(
        {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(output), {{{colour.x, colour.y, colour.z, colour.w}}}},
        {});
}

void fill_depth(float depth, const std::optional<Area>& area) {
    clear_attachment({.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT, .clearValue = {.depthStencil = {depth, 0}}}, area);
}

std::uint32_t make_colour_texture(int width, int height, std::span<const std::uint32_t> texels) {
    const GpuImage& image =
        *test_gpu().kept_textures.emplace_back(std::make_unique<GpuImage>(VK_FORMAT_R8G8B8A8_UNORM, width, height));
    const GpuBuffer staged(texels.size_bytes());
    std::memcpy(staged.bytes, texels.data(), texels.size_bytes());
    const VkBufferImageCopy all{.imageSubresource = image.layer_of(0),
                                .imageExtent = {image.sampled.extent.width, image.sampled.extent.height, 1}};
    image.settle(copied_to);
    vkCmdCopyBufferToImage(test_gpu().commands, staged.buffer, image.image, copied_to, 1, &all);
    return image.id;
}

void set_host_uniforms(std::span<const std::byte> bytes) {
    test_gpu().flush();
    std::memcpy(test_gpu().uniforms->bytes, bytes.data(), bytes.size());
}

std::uint32_t take_host_counter() {
    test_gpu().flush();
    return std::exchange(*reinterpret_cast<std::uint32_t*>(test_gpu().counter->bytes), 0);
}

void start_counting_fragments() { test_gpu().drawing.fragments = 0; }
std::uint64_t stop_counting_fragments() { return std::exchange(test_gpu().drawing.fragments, {}).value_or(0); }

// The compiler's log only goes to the caller.
void expect_compiler_errors(bool /*expected*/) {}

}  // namespace sward::testing
