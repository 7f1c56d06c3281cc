// Java's character sets. Conversion is strict: what cannot be converted is an Error that names it.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <memory>

namespace ktrc::rt {

/// Cheap to copy, and safe to share between threads.
class Charset {
public:
  /// Takes Java's names and aliases. An unknown name is an Error.
  explicit Charset(std::string_view name = "UTF-8");

  const std::string &name() const { return name_; }
  bool isUtf8() const { return systemName_ == "UTF-8"; }
  bool isSingleByte() const { return table_ != nullptr; }
  /// Whether the bytes below 128 always stand for themselves, as in UTF-8 and most single-byte sets.
  bool extendsAscii() const;
  /// What Java writes at the start of a stream: a byte order mark for "UTF-16", and nothing for most.
  std::string_view mark() const { return mark_; }

  /// A whole text, as Java reads it: "UTF-16" and "UTF-32" follow their byte order mark, and drop it.
  std::string decode(std::string_view bytes) const;
  /// A whole text, without `mark`.
  std::string encode(Text text) const;

private:
  friend class Decoder;
  friend class Encoder;
  struct Table;

  std::string name_, systemName_;
  std::string_view mark_;
  bool followsMark_ = false;
  std::shared_ptr<const Table> table_;
};

struct ByteOrderMark {
  std::string_view bytes, charset;
};

/// The mark of UTF-8, UTF-16 or UTF-32 with which the bytes start, if any.
std::optional<ByteOrderMark> findByteOrderMark(std::string_view bytes);

struct CloseConverter {
  void operator()(void *converter) const;
};

/// Turns one stream of bytes into UTF-8, on one thread. It treats a byte order mark as a character.
class Decoder {
public:
  explicit Decoder(Charset charset);

  /// Appends to the current string of `out`, and gives the number of bytes used: all but a character cut short, which
  /// is an Error if they are the `last`. After an Error, `out` has the text before the fault.
  size_t decode(std::string_view bytes, TextBuilder &out, bool last = true);

private:
  Charset charset_;
  std::unique_ptr<void, CloseConverter> converter_;
};

/// Turns UTF-8 into bytes, on one thread. The results of any calls can be joined. It writes no byte order mark.
class Encoder {
public:
  explicit Encoder(Charset charset);

  /// Appends to the current string of `out`.
  void encode(Text text, TextBuilder &out);

private:
  Charset charset_;
  std::unique_ptr<void, CloseConverter> converter_;
};

/// The Error for the bytes at the start of `rest`, which are not valid in the named set.
Error undecodable(std::string_view rest, std::string_view charset);

} // namespace ktrc::rt
