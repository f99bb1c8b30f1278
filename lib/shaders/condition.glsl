// Reads the words of a sward::ConditionLayer. The canopy queries compile this file too, so it keeps to what GLSL 3.30
// and C++ share. For texel = 32 * z + x within the tile:
//
//   uint first = sward_state_word(words[0], texel, words[sward_texel_word(words[0], texel)]);
//
// and the six words from `first` are a SwardCondition. Six zeros are untouched grass. `now` is ConditionUpdate::now,
// and `rate` is the variety's VarietyRegrowth::rate.

#ifndef SWARD_SHARED
#define SWARD_SHARED
#endif

struct SwardCondition {
    uint cut_time;  // times are in sixteenths of a second
    uint older_cut_time;
    uint burn_time;
    uint cuts;   // 16 bits each, the newer lowest: the height in steps of 2 mm << 4 | the strength, 0 to 15
    uint paint;  // a byte each, lowest first: the burn, 0 to 15; dryness; the height scale in percent less 100, signed
    uint tint;   // a byte each: the square roots of red, green and blue, each times the amount; the amount
};

// A layer has a count, that many states, and an index for each texel: none for one state, 16 bits for over 256, else 8.
SWARD_SHARED uint sward_texel_word(uint count, uint texel) {
    return count == 1u ? 0u : 1u + 6u * count + (texel >> (count > 256u ? 1u : 2u));
}

SWARD_SHARED uint sward_state_word(uint count, uint texel, uint word) {
    uint index = count > 256u ? (word >> (16u * (texel & 1u))) & 0xffffu : (word >> (8u * (texel & 3u))) & 0xffu;
    return count == 1u ? 1u : 1u + 6u * index;
}

// How much of a cut or a burn has yet to grow back, from 0 to 1. Only the low four bits of `strength` count.
SWARD_SHARED float sward_unhealed(uint strength, uint since, uint now, float rate) {
    float age = now > since ? float(now - since) : 0.0f;
    return float(strength & 15u) / 15.0f * max(1.0f - age * rate, 0.0f);
}

SWARD_SHARED float sward_cut_level(uint cut) { return float((cut & 0xffffu) >> 4) * 0.002f; }

SWARD_SHARED float sward_burn(SwardCondition state, uint now, float rate) {
    return sward_unhealed(state.paint, state.burn_time, now, rate);
}

SWARD_SHARED float sward_dryness(SwardCondition state) { return float((state.paint >> 8) & 0xffu) / 255.0f; }

SWARD_SHARED float sward_height_scale(SwardCondition state) {
    return float(((state.paint >> 16) + 100u) & 0xffu) / 100.0f;
}

SWARD_SHARED float sward_tint_amount(SwardCondition state) { return float(state.tint >> 24) / 255.0f; }

// The linear red (0), green (1) or blue (2) that a plant's colour is mixed towards.
SWARD_SHARED float sward_tint(SwardCondition state, uint channel) {
    float root = min(float((state.tint >> (8u * channel)) & 0xffu) / max(float(state.tint >> 24), 1.0f), 1.0f);
    return root * root;
}

// What is left standing of a plant that is `height` metres tall after its height scale. Fire leaves a tenth.
SWARD_SHARED float sward_standing_height(SwardCondition state, uint now, float rate, float height) {
    uint older = state.cuts >> 16;
    float lost = 0.9f * height * sward_burn(state, now, rate);
    lost = max(lost, (height - sward_cut_level(state.cuts)) * sward_unhealed(state.cuts, state.cut_time, now, rate));
    lost = max(lost, (height - sward_cut_level(older)) * sward_unhealed(older, state.older_cut_time, now, rate));
    return height - lost;
}

// How far a cut or a burn that was made at `since` has grown back, from 0 to 1, however strong it was.
SWARD_SHARED float sward_regrown(uint since, uint now, float rate) { return 1.0f - sward_unhealed(15u, since, now, rate); }

// How black and ashen a burn still is. Shoots cover it long before they are full grown.
SWARD_SHARED float sward_charred(SwardCondition state, uint now, float rate) {
    return float(state.paint & 15u) / 15.0f * (1.0f - smoothstep(0.04f, 0.3f, sward_regrown(state.burn_time, now, rate)));
}

SWARD_SHARED float sward_channel(uint channel, float red, float green, float blue) {
    return channel == 0u ? red : channel == 1u ? green : blue;
}

// The linear red (0), green (1) or blue (2) of a plant that would otherwise have `colour`, and `dry` when it is dry.
// `lost` is the share of its height that cuts and fire have taken. `ash` runs from 0 for charcoal to 1 for pale ash, and
// is about 0.1 on average. The result is `colour` times a factor that all channels share, plus a constant.
SWARD_SHARED float sward_condition_colour(SwardCondition state, uint now, float rate, uint channel, float colour, float dry,
                                          float lost, float ash) {
    float cut_age = state.cuts != 0u ? sward_regrown(state.cut_time, now, rate) : 1.0f;
    float age = min(cut_age, (state.paint & 15u) != 0u ? sward_regrown(state.burn_time, now, rate) : 1.0f);
    float young = smoothstep(0.03f, 0.25f, age);
    float shortened = smoothstep(0.0f, 0.6f, lost);
    float charred = sward_charred(state, now, rate);
    // Fire bites deeper in some places than in others, and shoots come back last there.
    charred += 1.4f * (ash - 0.15f) * charred * (1.0f - charred);
    // A cut lays bare the pale lower stems, which in any season are not far from the dry colour.
    colour = mix(colour, dry * sward_channel(channel, 0.65f, 0.8f, 0.75f), 0.55f * shortened * (1.0f - young));
    colour = mix(colour, sward_channel(channel, 0.13f, 0.38f, 0.045f), 0.6f * shortened * young);
    colour = mix(colour, dry, sward_dryness(state));
    colour = mix(colour, sward_tint(state, channel), sward_tint_amount(state));
    // A little fire scorches, more chars, and only the hottest leaves ash.
    colour = mix(colour, sward_channel(channel, 0.17f, 0.09f, 0.025f), smoothstep(0.0f, 0.35f, charred));
    float burnt = mix(sward_channel(channel, 0.024f, 0.02f, 0.016f), sward_channel(channel, 0.36f, 0.35f, 0.335f),
                      ash * smoothstep(0.6f, 0.95f, charred));
    return mix(colour, burnt, smoothstep(0.25f, 0.75f, charred));
}
