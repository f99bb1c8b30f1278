// A Renderer on OSG's own instancing: each patch is one instanced Geometry in the scene graph.
#include <algorithm>
#include <array>
#include <string>

#include <osg/MatrixTransform>
#include <osg/Program>
#include <osg/VertexAttribDivisor>

#include "boundary.hpp"
#include "grass.hpp"
#include "ray_cast_surface.hpp"

namespace example {
namespace {

/// The three rows of an instance's transform, clear of the attributes that drivers alias to gl_Vertex and its kin.
constexpr unsigned first_row_attribute = 10;
constexpr float tuft_reach = 0.8F;

constexpr const char* vertex_shader = R"(#version 120
attribute vec4 row0, row1, row2;
uniform vec2 cull;
void main() {
    float distance = length((gl_ModelViewMatrix * vec4(row0.w, row1.w, row2.w, 1)).xyz);
    vec4 vertex = vec4(gl_Vertex.xyz * (1.0 - smoothstep(cull.x, cull.y, distance)), 1);
    vec3 position = vec3(dot(row0, vertex), dot(row1, vertex), dot(row2, vertex));
    gl_Position = gl_ModelViewProjectionMatrix * vec4(position, 1);
    gl_FrontColor = vec4(mix(vec3(0.1, 0.2, 0.04), vec3(0.42 + 0.1 * row0.x, 0.66, 0.2), gl_Vertex.z * 1.7), 1);
})";

/// Three blades, in the host's own axes.
osg::ref_ptr<osg::Vec3Array> make_tuft() {
    const osg::ref_ptr vertices = new osg::Vec3Array;
    for (const float turn : {0.0F, 2.0F, 4.3F}) {
        const osg::Quat yaw(turn, osg::Z_AXIS);
        for (const osg::Vec3& corner :
             {osg::Vec3(-0.02F, 0.04F, 0), osg::Vec3(0.02F, 0.04F, 0), osg::Vec3(0, 0.2F, 0.55F - 0.03F * turn)}) {
            vertices->push_back(yaw * corner);
        }
    }
    return vertices;
}

osg::ref_ptr<osg::Node> make_node(const sward::Patch& patch) {
    const osg::ref_ptr geometry = new osg::Geometry;
    geometry->setUseDisplayList(false);
    geometry->setUseVertexBufferObjects(true);
    const osg::ref_ptr tuft = make_tuft();
    geometry->setVertexArray(tuft);
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<int>(tuft->size()),
                                                  static_cast<int>(patch.transforms.size())));

    const std::array<osg::ref_ptr<osg::Vec4Array>, 3> rows{new osg::Vec4Array, new osg::Vec4Array, new osg::Vec4Array};
    for (const sward::Transform& transform : patch.transforms) {
        const sward::Transform host = space().transform_to_host(transform);
        for (unsigned i = 0; i < 3; ++i) {
            rows[i]->push_back({host.rows[i][0], host.rows[i][1], host.rows[i][2], host.rows[i][3]});
        }
    }
    for (unsigned i = 0; i < 3; ++i) {
        geometry->setVertexAttribArray(first_row_attribute + i, rows[i], osg::Array::BIND_PER_VERTEX);
    }

    // A patch's bounds hold its roots, so they need room for the plants.
    const osg::Vec3d padding = osg::Vec3d(1, 1, 1) * tuft_reach * patch.frame.scale_max;
    const auto [low, high] = patch.bounds;
    geometry->setInitialBound({to_osg({low.x, low.y, low.z}) - padding, to_osg({high.x, high.y, high.z}) + padding});

    const osg::ref_ptr node = new osg::MatrixTransform(osg::Matrixd::translate(to_osg(patch.frame.datum)));
    node->addChild(geometry);
    return node;
}

class InstancingRenderer final : public sward::Renderer {
public:
    explicit InstancingRenderer(osg::Group& parent) : parent_(&parent) {}

    sward::PatchContent content() const noexcept override { return sward::PatchContent::transforms; }

    // On a worker. The node is in no scene yet, and the handle holds a reference to it.
    sward::Result<sward::Prepared> prepare(const sward::PatchInfo&, sward::Patch&& patch) override {
        const osg::ref_ptr<osg::Node> node = make_node(patch);
        node->ref();
        return sward::Prepared{.handle = sward::PatchHandle{reinterpret_cast<std::uintptr_t>(node.get())},
                               .bytes = patch.transforms.size() * sizeof(sward::Transform)};
    }

    // On the update thread. The draw thread keeps its own references to what it is still drawing.
    void commit(sward::Changes&& changes) noexcept override {
        for (const sward::ShownPatch& patch : changes.shown) parent_->addChild(node_of(patch.handle));
        for (const sward::ReleasedPatch& patch : changes.released) {
            if (patch.was_shown) parent_->removeChild(node_of(patch.handle));
            node_of(patch.handle)->unref();
        }
        if (changes.varieties != varieties_) take_varieties(std::move(changes.varieties));
    }

private:
    static osg::Node* node_of(sward::PatchHandle handle) {
        return reinterpret_cast<osg::Node*>(static_cast<std::uintptr_t>(handle));
    }

    /// The state is replaced, since the draw thread may be reading it. This host has one variety.
    void take_varieties(std::shared_ptr<const std::vector<sward::VarietyInfo>> varieties) {
        varieties_ = std::move(varieties);
        if (varieties_->empty()) return;
        const sward::Cull cull = varieties_->front().cull;
        const osg::ref_ptr state = new osg::StateSet(*parent_->getOrCreateStateSet());
        state->addUniform(new osg::Uniform("cull", osg::Vec2(osg::Vec2d(cull.start, cull.end))));
        parent_->setStateSet(state);
    }

    osg::ref_ptr<osg::Group> parent_;
    std::shared_ptr<const std::vector<sward::VarietyInfo>> varieties_;
};

class NativeGrass final : public Grass {
public:
    explicit NativeGrass(osg::Group& parent) : renderer_(std::make_shared<InstancingRenderer>(parent)) {
        parent.addChild(bridge_);
        const osg::ref_ptr program = new osg::Program;
        program->addShader(new osg::Shader(osg::Shader::VERTEX, vertex_shader));
        osg::StateSet& state = *parent.getOrCreateStateSet();
        state.setAttribute(program);
        for (unsigned i = 0; i < 3; ++i) {
            program->addBindAttribLocation("row" + std::to_string(i), first_row_attribute + i);
            state.setAttribute(new osg::VertexAttribDivisor(first_row_attribute + i, 1));
        }
    }

    std::shared_ptr<sward::Renderer> renderer() override { return renderer_; }
    std::shared_ptr<sward::Renderer> bridge_renderer() override {
        return std::make_shared<InstancingRenderer>(*bridge_);
    }

    std::shared_ptr<const sward::Surface> surface_of(std::shared_ptr<const TerrainTile> tile) override {
        return std::make_shared<RayCastSurface>(*tile->mesh, tile->corner);
    }

    void update(const FrameState& frame) override { bridge_->setMatrix(frame.bridge); }

private:
    std::shared_ptr<InstancingRenderer> renderer_;
    osg::ref_ptr<osg::MatrixTransform> bridge_ = new osg::MatrixTransform;
};

}  // namespace

std::unique_ptr<Grass> make_native_grass(osg::Group& parent) { return std::make_unique<NativeGrass>(parent); }

}  // namespace example
