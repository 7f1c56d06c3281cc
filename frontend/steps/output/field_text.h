// The text of a field, for the steps that write it out.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The column with the mask, symbols, length and precision that an entry of a field list has, even where it has none.
Column withFormatOf(Xml field, Column column);

/// The text, unless XML does not allow it as a name: that is a compile error at `where`.
std::string xmlName(const std::string &text, Xml where);
inline std::string xmlName(Xml name) { return xmlName(name.text(), name); }
/// The name in XML of an entry of a field list: its `element`, or else the field's own.
std::string xmlNameOfField(Xml field);

/// What Java's toString gives for a value of any type but Binary.
ExprPtr javaText(const Step &step, const ExprPtr &value);

} // namespace ktrc::frontend
