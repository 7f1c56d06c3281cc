// While a loop of generated code runs, the frame's arenas are set aside and it has others, which it sweeps.
#pragma once

#include "runtime/value/function.h"

#include <span>

namespace ktrc::rt {

void enterLoop(Frame &frame);
/// Frees all that the innermost loop has made, except the views, which move.
void sweepLoop(Frame &frame, std::span<Value> views);
/// Copies the view, if there is one, to the arena of the code around the loop.
void leaveLoop(Frame &frame, Value *view);

} // namespace ktrc::rt
