#include "runtime/regex/regex.h"

#include "runtime/regex/translator.h"
#include "runtime/text/short_text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <algorithm>
#include <array>
#include <atomic>
#include <pcre2.h>

namespace ktrc::rt {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

/// What one thread needs to match.
class Scratch {
public:
  static Scratch &ofThisThread() {
    thread_local Scratch scratch;
    return scratch;
  }

  Match run(const pcre2_code *code, const Translation &translation, Text subject, size_t from) {
    if (translation.groups >= capacity_) [[unlikely]]
      makeRoom(translation.groups + 1);
    translation_ = &translation;
    const char *bytes = subject.data() ? subject.data() : "";
    // This entry skips the check that the subject is UTF-8.
    const int result = pcre2_jit_match(code, reinterpret_cast<PCRE2_SPTR>(bytes), subject.size(), from, 0, data_.get(),
                                       context_.get());
    if (result < PCRE2_ERROR_NOMATCH) [[unlikely]]
      throw Error("the regular expression ", quote(translation.source), " backtracks too much on ", quote(subject));
    return result < 0 ? Match() : Match(subject.data(), offsets_, result == 0 ? capacity_ : result);
  }

private:
  static constexpr size_t initialStack = 32 << 10, largestStack = 64 << 20;

  Scratch() {
    if (!context_ || !stack_)
      throw std::bad_alloc();
    pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
    pcre2_set_match_limit(context_.get(), INT32_MAX);
    pcre2_set_callout(context_.get(), callOut, this);
  }

  void makeRoom(size_t groups) {
    capacity_ = 0;
    data_.reset(pcre2_match_data_create(groups, nullptr));
    if (!data_)
      throw std::bad_alloc();
    offsets_ = pcre2_get_ovector_pointer(data_.get());
    capacity_ = groups;
  }

  /// Gives 0 for the match to go on, and 1 for it to backtrack.
  static int callOut(pcre2_callout_block *block, void *self) {
    Scratch &scratch = *static_cast<Scratch *>(self);
    const size_t index = block->callout_number / LookbehindStep::Count, here = block->current_position;
    size_t &origin = scratch.lookbehindOrigins_[index];
    switch (block->callout_number % LookbehindStep::Count) {
    case LookbehindStep::SetOrigin:
      origin = here;
      return 0;
    case LookbehindStep::RequireInReach:
      return origin - here > scratch.translation_->lookbehindReaches[index];
    default:
      return origin != here;
    }
  }

  Owned<pcre2_match_context> context_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack_{pcre2_jit_stack_create(initialStack, largestStack, nullptr), pcre2_jit_stack_free};
  Owned<pcre2_match_data> data_{nullptr, pcre2_match_data_free};
  const size_t *offsets_ = nullptr;
  size_t capacity_ = 0;
  const Translation *translation_ = nullptr;
  std::array<size_t, mostVariableLookbehinds> lookbehindOrigins_{};
};

Match matchOf(Text subject, std::optional<Text> found) {
  if (!found)
    return {};
  thread_local size_t offsets[2];
  offsets[0] = found->begin() - subject.begin();
  offsets[1] = found->end() - subject.begin();
  return {subject.data(), offsets, 1};
}

} // namespace

struct Regex::Program {
  enum Extent : uint8_t { Part, Whole };

  Program(Text pattern, unsigned flags) : translation(translateRegex(pattern, flags)) {
    // What PCRE2 refuses should be known before any row is read.
    if (!translation.literal && !translation.characterClass)
      code(Part);
  }
  ~Program() {
    for (std::atomic<pcre2_code *> &code : codes)
      pcre2_code_free(code);
  }

  const pcre2_code *code(Extent extent) {
    pcre2_code *known = codes[extent].load(std::memory_order_acquire);
    if (known) [[likely]]
      return known;
    Owned<pcre2_code> fresh = compile(extent);
    return codes[extent].compare_exchange_strong(known, fresh.get()) ? fresh.release() : known;
  }

  [[gnu::cold]] Owned<pcre2_code> compile(Extent extent) const {
    const std::string text =
        (extent == Whole ? cat("\\A(?:", translation.pattern, ")\\z") : translation.pattern) + translation.definitions;
    uint32_t options = PCRE2_UTF;
    // Making a repeat possessive is unsound where a call-out after it can fail.
    if (!translation.lookbehindReaches.empty())
      options |= PCRE2_NO_AUTO_POSSESS;
    // The JIT of PCRE2 10.42 skips starting places that it should try, and finds no `(?>a+?)b` in "aab".
    if (translation.hasAtomicGroup)
      options |= PCRE2_NO_START_OPTIMIZE;
    int error = 0;
    size_t offset = 0;
    Owned<pcre2_code> code(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), options, &error, &offset, nullptr),
        pcre2_code_free);
    if (code && (error = pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE)) == 0)
      return code;
    char message[256];
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR *>(message), sizeof message);
    throw Error("cannot compile the regular expression ", quote(translation.source), ": ", message);
  }

  Translation translation;
  /// The JIT cannot anchor a match on request, so each extent has its own code.
  std::atomic<pcre2_code *> codes[2] = {};
};

Regex::Regex(Text pattern, unsigned flags) : program_(std::make_unique<Program>(pattern, flags)) {}
Regex::Regex(Regex &&) noexcept = default;
Regex &Regex::operator=(Regex &&) noexcept = default;
Regex::~Regex() = default;

const Regex &Regex::cached(Text pattern, unsigned flags) {
  constexpr size_t mostPatterns = 4096;
  // Each key views the source in its own program.
  thread_local std::map<std::pair<unsigned, Text>, Regex> known;
  if (const auto found = known.find({flags, pattern}); found != known.end())
    return found->second;
  Regex fresh(pattern, flags);
  if (known.size() == mostPatterns)
    known.clear();
  const Text source = fresh.program_->translation.source;
  return known.emplace(std::pair(flags, source), std::move(fresh)).first->second;
}

size_t Regex::groupCount() const { return program_->translation.groups; }

std::optional<size_t> Regex::groupNamed(Text name) const {
  const auto &names = program_->translation.groupNames;
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

Match Regex::match(Text subject) const {
  if (const std::optional<LiteralSearch> &literal = program_->translation.literal)
    return subject.size() == literal->text.size() && literal->isAtStartOf(subject) ? matchOf(subject, subject)
                                                                                   : Match();
  if (const std::optional<InfixMatch> &infix = program_->translation.infix)
    if (const std::optional<bool> matches = infix->matches(subject))
      return *matches ? matchOf(subject, subject) : Match();
  return Scratch::ofThisThread().run(program_->code(Program::Whole), program_->translation, subject, 0);
}

Match Regex::find(Text subject, size_t from) const {
  const Translation &translation = program_->translation;
  const Text rest(subject.begin() + from, subject.end());
  if (translation.literal)
    return matchOf(subject, translation.literal->find(rest));
  if (translation.characterClass)
    return matchOf(subject, translation.characterClass->find(rest));
  if (translation.run)
    return matchOf(subject, translation.run->find(rest));
  return Scratch::ofThisThread().run(program_->code(Program::Part), translation, subject, from);
}

Match Regex::findNext(Text subject, const Match &previous) const {
  size_t from = previous.end();
  if (from == previous.begin()) {
    if (from == subject.size())
      return {};
    from += byteOffset(subject.substr(from), 1);
  }
  if (program_->translation.isAnchored || subject.size() - from < program_->translation.shortestMatch)
    return {};
  return find(subject, from);
}

void Regex::expand(TextBuilder &out, const Match &match, Text replacement) const {
  const auto fault = [&](const auto &...cause) { return Error("the replacement ", quote(replacement), " ", cause...); };
  const auto digitAt = [&](size_t i) -> size_t { return i < replacement.size() ? replacement[i] - '0' : 10; };
  for (size_t i = 0; i < replacement.size();) {
    const char c = replacement[i++];
    if (c == '\\' && i == replacement.size())
      throw fault("ends with a backslash; write \\\\ for the character itself");
    if (c != '$') {
      out.append(c == '\\' ? replacement[i++] : c);
      continue;
    }
    size_t group = digitAt(i);
    if (group < 10) {
      while (digitAt(++i) < 10 && group * 10 + digitAt(i) <= groupCount())
        group = group * 10 + digitAt(i);
      if (group > groupCount())
        throw fault("refers to group ", group, ", which the regular expression does not have");
    } else {
      const size_t close = replacement.find('}', i);
      if (close == Text::npos || replacement[i] != '{')
        throw fault("has a $ without a group after it; write \\$ for the character itself");
      const Text name = replacement.substr(i + 1, close - i - 1);
      const std::optional<size_t> named = groupNamed(name);
      if (!named)
        throw fault("refers to the group ", quote(name), ", which the regular expression does not have");
      group = *named;
      i = close + 1;
    }
    out.append(match.group(group).value_or(Text()));
  }
}

bool Regex::replace(TextBuilder &out, Text subject, Replacement replacement, size_t limit) const {
  Match match = find(subject);
  if (!match)
    return false;
  const std::optional<ClassSearch> &characterClass = program_->translation.characterClass;
  if (characterClass && !replacement.isTemplate && replacement.text.size() <= 1 && limit >= subject.size()) {
    out.append(subject.substr(0, match.begin()));
    characterClass->replaceAll(out, subject.substr(match.begin()), replacement.text);
    return true;
  }
  size_t done = 0;
  for (; match; match = --limit ? findNext(subject, match) : Match()) {
    out.append(subject.substr(done, match.begin() - done));
    if (replacement.isTemplate)
      expand(out, match, replacement.text);
    else
      out.append(replacement.text);
    done = match.end();
  }
  out.append(subject.substr(done));
  return true;
}

void Regex::split(Text subject, std::vector<Text> &parts, int limit) const {
  parts.clear();
  size_t done = 0;
  const auto cut = [&](size_t begin, size_t end) {
    parts.emplace_back(subject.data() + done, begin - done);
    done = end;
  };
  if (const auto &literal = program_->translation.literal; literal && literal->text.size() == 1 && limit <= 0) {
    const char delimiter = literal->text[0], caseBit = literal->caseBits[0];
    for (size_t at = 0; at < subject.size();) {
      const Text part = subject.substr(at, ShortText::capacity);
      ShortText held;
      const bool isHeld = held.load(part);
      uint32_t found = isHeld ? held.positionsOf(delimiter, caseBit) : (part[0] | caseBit) == delimiter;
      for (; found; found &= found - 1)
        cut(at + std::countr_zero(found), at + std::countr_zero(found) + 1);
      at += isHeld ? part.size() : 1;
    }
  } else {
    for (Match match = find(subject); match && parts.size() + 1 != static_cast<size_t>(limit);
         match = findNext(subject, match))
      if (match.end() != 0)
        cut(match.begin(), match.end());
  }
  parts.push_back(subject.substr(done));
  while (limit == 0 && done != 0 && !parts.empty() && parts.back().empty())
    parts.pop_back();
}

} // namespace ktrc::rt
