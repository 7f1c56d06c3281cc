// The Mail step takes its password from a field, which an earlier step often spells out.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

bool isPasswordField(const Step &step, const std::string &field);
/// The text to compile in for a value of the field: itself, or for a password a variable through which it comes.
std::string withheldText(const Step &step, const std::string &field, const std::string &text);
/// Undoes `withheldText` during the run.
ExprPtr restoredText(const Step &step, const std::string &field, ExprPtr withheld);

/// A constant String, which the executable does not hold if it is a password.
inline ExprPtr constantText(const Step &step, const std::string &field, const std::string &text) {
  return restoredText(step, field, ir::string(withheldText(step, field, text)));
}

} // namespace ktrc::frontend
