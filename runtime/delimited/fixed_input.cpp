// `fixed_input`: a source of records with a fixed number of bytes. Settings: `file`, `encoding`, `widths`, `header`,
// and `line_ends` if up to two CR or LF may follow each record. If `idle` it reads nothing. Its results are cells, one
// for each width.
#include "runtime/delimited/text_block.h"
#include "runtime/delimited/text_format.h"
#include "runtime/engine/operator.h"
#include "runtime/io/header_check.h"
#include "runtime/job/result_files.h"
#include "runtime/simd/utf8.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt {
namespace {

class FixedInput final : public Operator {
public:
  explicit FixedInput(const OperatorSetup &setup)
      : site_(setup.site), file_(setup.site.variables().expand(setup.settings["file"].text())),
        charset_(setup.settings["encoding"].text()), lineEnds_(setup.settings["line_ends"].flag()),
        checksLines_(charset_.extendsAscii() && checksLayout(setup.site)), headerLeft_(setup.settings["header"].flag()),
        ended_(setup.settings["idle"].flag()), slots_(setup.site) {
    offerResultFile(setup.settings, setup.site, file_.name());
    for (const Settings &width : setup.settings["widths"].items()) {
      positions_.push_back(widths_.size());
      recordSize_ += widths_.emplace_back(width.integer());
    }
  }

  /// Where a record starts depends on the line ends of all before it, so they are found here, in order.
  bool claim(const Task &task) override {
    if (ended_)
      return false;
    Slot &slot = slots_[task];
    TextBlock &block = slot.block;
    const size_t longestRecord = recordSize_ + longestLineEnd, wanted = std::max(blockSize, 2 * longestRecord);
    block.clear();
    block.append(unread_);
    const size_t count = file_.read(block.reserve(wanted), wanted);
    block.setEnd(block.end() + count);
    ended_ = count < wanted;
    if (const auto mark = findByteOrderMark(block.text());
        records_ == 0 && mark && mark->charset == "UTF-8" && charset_.isUtf8())
      block.dropBefore(block.begin() + mark->bytes.size());

    // Line ends at the end of the file make no record.
    if (const size_t size = block.text().find_last_not_of("\r\n") + 1;
        ended_ && checksLines_ && (lineEnds_ || size % recordSize_ == 0))
      block.setEnd(block.begin() + size);

    slot.starts.clear();
    slot.misfit.reset();
    size_t at = block.begin();
    for (; at + (ended_ ? 1 : longestRecord) <= block.end(); ++records_) {
      if (checksLines_ && (slot.misfit = misfitOf(block.slice(at, block.end())))) {
        slot.misfit = cat(file_.name(), ":", records_ + 1, ": ", *slot.misfit, layoutCheckHint);
        ended_ = true;
        break;
      }
      if (std::exchange(headerLeft_, false))
        site_.count(&LineCounts::input, 1);
      else
        slot.starts.push_back(at);
      at = std::min(at + recordSize_, block.end());
      for (size_t i = 0; lineEnds_ && i < longestLineEnd && at < block.end() && isLineEnd(block.data()[at]); ++i)
        ++at;
    }
    slot.recordsBefore = records_ - slot.starts.size();
    unread_ = block.slice(at, block.end());
    return true;
  }

  void produce(const Task &task) override {
    Slot &slot = slots_[task];
    const Text text = slot.block.text();
    const bool plain = charset_.extendsAscii() && simd::asciiSize(text) == text.size();
    Decoder decoder(charset_);
    slot.table.reset(widths_.size());
    std::optional<std::string> fault;
    for (size_t row = 0; row < slot.starts.size() && !fault; ++row)
      try {
        cut(slot, slot.starts[row], plain ? nullptr : &decoder, task.text());
      } catch (const Error &error) {
        slot.table.resize(row);
        fault = cat(locate(task, row), ": ", error.what());
      }
    Batch &out = task.output();
    out.cells = slot.table.cells(slot.block, positions_);
    out.count = slot.table.size();
    if (fault || slot.misfit)
      throw Error(fault ? *fault : *slot.misfit);
  }

  std::string locate(const Task &task, size_t row) override {
    return cat(file_.name(), ":", slots_[task].recordsBefore + row + 1);
  }

private:
  static constexpr size_t blockSize = 128 << 10, longestLineEnd = 2;

  struct Slot {
    TextBlock block;
    CellTable table;
    std::vector<size_t> starts;
    size_t recordsBefore = 0;
    /// What is wrong with the record after the last.
    std::optional<std::string> misfit;
  };

  /// A line of another length than the record's would shift every later field.
  std::optional<std::string> misfitOf(Text rest) {
    // The last field may be wide enough to hold the line end, if it does so in every record.
    if (records_ == 0)
      holdsOwnEnd_ = lineEnds_ && rest.find('\n') == recordSize_ - 1;
    const bool endsLine =
        holdsOwnEnd_ ? rest.find('\n') == recordSize_ - 1 : rest.size() > recordSize_ && isLineEnd(rest[recordSize_]);
    if (lineEnds_ ? endsLine : !endsLine || records_ > 0)
      return std::nullopt;
    const bool holdsLineEnd = std::ranges::any_of(rest.substr(0, recordSize_), isLineEnd);
    if (!lineEnds_ && !holdsLineEnd)
      return "a line end follows the record, but the step does not say that line feeds are present";
    if (lineEnds_ && holdsLineEnd)
      return cat("this line or an earlier one does not have the ", recordSize_, " bytes that the fields add up to");
    return std::nullopt;
  }

  void cut(Slot &slot, size_t at, Decoder *decoder, TextBuilder &decoded) const {
    TextBlock &block = slot.block;
    const CellTable::Row row = slot.table.addRow(at);
    for (size_t column = 0; column < widths_.size(); at += widths_[column++]) {
      if (at >= block.end()) {
        row.setNull(column);
        continue;
      }
      Text cell = block.slice(at, std::min(at + widths_[column], block.end()));
      if (decoder && !(charset_.extendsAscii() && isAscii(cell))) {
        decoded.clear();
        decoder->decode(cell, decoded);
        cell = decoded.current();
      }
      row.set(column, block.place(cell), cell.size());
    }
  }

  const Site &site_;
  InputFile file_;
  const Charset charset_;
  const bool lineEnds_, checksLines_;
  bool headerLeft_, ended_;
  std::vector<size_t> widths_;
  std::vector<uint32_t> positions_;
  size_t recordSize_ = 0, records_ = 0;
  bool holdsOwnEnd_ = false;
  std::string unread_;
  PerThread<Slot> slots_;
};

} // namespace
KTRC_OPERATOR(fixed_input, FixedInput)
} // namespace ktrc::rt
