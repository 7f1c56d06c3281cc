#include "runtime/output/packer.h"
#include "runtime/output/plain_text.h"
#include "runtime/spreadsheet/sheet_writer.h"

#include <charconv>
#include <cmath>

namespace ktrc::rt::spreadsheet {
namespace {

constexpr Text declaration = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)",
               mainNamespace = R"( xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main")",
               relationUri = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// What XML cannot hold becomes an escape such as _x0001_, and so does the start of what merely looks like one.
void appendText(TextBuilder &out, Text text) {
  const auto isSpecial = [](Bytes16 c) {
    return ((c >= 0) & (c < ' ')) | (c == '<') | (c == '>') | (c == '&') | (c == '"') | (c == '_') | (c == '\xEF');
  };
  appendEscaped(out, text, isSpecial, [&](char32_t c, size_t at) {
    constexpr Text digits = "0123456789ABCDEF";
    const Text rest = text.substr(at);
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\r')
      out.append(cat("&#", static_cast<int>(c), ";"));
    else if ((c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF ||
             (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_'))
      out.append(std::string{'_', 'x', digits[c >> 12], digits[c >> 8 & 15], digits[c >> 4 & 15], digits[c & 15], '_'});
    else
      return false;
    return true;
  });
}

std::string escaped(Text text) {
  TextBuilder out;
  appendText(out, text);
  return std::string(out.current());
}

std::string contentTypes() {
  const auto part = [](Text name, Text type) {
    return cat(R"(<Override PartName="/xl/)", name,
               R"(.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.)", type, "+xml\"/>");
  };
  return cat(R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)",
             R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)",
             R"(<Default Extension="xml" ContentType="application/xml"/>)", part("workbook", "sheet.main"),
             part("styles", "styles"), part("worksheets/sheet1", "worksheet"), "</Types>");
}

std::string relation(int number, Text type, Text target) {
  return cat("<Relationship Id=\"rId", number, "\" Type=\"", relationUri, "/", type, "\" Target=\"", target, "\"/>");
}

std::string relations(Text list) {
  return cat(R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)", list,
             "</Relationships>");
}

class XlsxWriter final : public SheetWriter {
public:
  XlsxWriter(const Settings &settings, const Site &site)
      : fields_(settings["fields"].items()), zip_(makeQuickPacker("zip", "[Content_Types].xml")), spool_(site) {
    for (size_t field = 0; field < fields_.size(); ++field) {
      cellStarts_.push_back("<c r=\"" + columnName(settings["column"].integer() + static_cast<int64_t>(field)));
      styles_.push_back(fields_[field]["format"].text().empty() ? "\"" : cat("\" s=\"", field + 1, "\""));
    }
  }

  void addRow(int64_t row, std::span<const Cell> cells, bool isTitles) override {
    const std::string number = std::to_string(row + 1);
    put("<row r=\"", number, "\">");
    for (size_t field = 0; field < cells.size(); ++field) {
      put(cellStarts_[field], number, isTitles ? Text("\"") : styles_[field]);
      appendValue(cells[field]);
    }
    put("</row>");
    if (xml_.size() >= spoolingStep)
      spoolRows(false);
  }

  void finish(const SheetOutline &outline, OutputFile &file) override {
    put("</sheetData></worksheet>");
    spoolRows(true);
    const auto write = [&](Text xml, bool isWhole = true) {
      const PackedPiece piece = zip_->pack(cat(declaration, xml), isWhole);
      zip_->count(piece);
      file.write(piece.bytes);
    };
    const auto add = [&](Text entry, Text xml, bool isWhole = true) {
      file.write(zip_->nextEntry(entry));
      write(xml, isWhole);
    };
    file.write(zip_->head());
    write(contentTypes());
    add("_rels/.rels", relations(relation(1, "officeDocument", "xl/workbook.xml")));
    add("xl/_rels/workbook.xml.rels",
        relations(relation(1, "worksheet", "worksheets/sheet1.xml") + relation(2, "styles", "styles.xml")));
    add("xl/workbook.xml", cat("<workbook", mainNamespace, " xmlns:r=\"", relationUri, "\"><sheets><sheet name=\"",
                               escaped(outline.name), R"(" sheetId="1" r:id="rId1"/></sheets></workbook>)"));
    add("xl/styles.xml", styleSheet());
    add("xl/worksheets/sheet1.xml", sheetHead(outline), false);
    copySpooled(spool_, file);
    for (const PackedPiece &piece : spooled_)
      zip_->count(piece);
    file.write(zip_->tail());
  }

private:
  void put(const auto &...pieces) { (xml_.append(Text(pieces)), ...); }

  void appendValue(const Cell &cell) {
    if (cell.value.isNull()) {
      put("/>");
    } else if (cell.kind == Cell::String) {
      put(R"( t="inlineStr"><is><t xml:space="preserve">)");
      appendText(xml_, cell.value.text());
      put("</t></is></c>");
    } else if (cell.kind == Cell::Boolean) {
      put(" t=\"b\"><v>", cell.value.boolean() ? "1" : "0", "</v></c>");
    } else if (const double number = cell.value.number(); !std::isfinite(number)) {
      put(" t=\"e\"><v>", std::isnan(number) ? "#NUM!" : "#DIV/0!", "</v></c>");
    } else {
      char digits[32];
      put("><v>", Text(digits, std::to_chars(digits, std::end(digits), number).ptr), "</v></c>");
    }
  }

  void spoolRows(bool isLast) {
    const PackedPiece piece = zip_->pack(xml_.current(), isLast);
    spool_.append(piece.bytes);
    spooled_.push_back({.plainSize = piece.plainSize, .checksum = piece.checksum, .sizeElsewhere = piece.bytes.size()});
    xml_.clear();
  }

  std::string styleSheet() const {
    const auto style = [](size_t format) {
      return cat("<xf numFmtId=\"", format, R"(" fontId="0" fillId="0" borderId="0" applyNumberFormat="1"/>)");
    };
    std::string formats, styles = style(0);
    for (size_t id = firstCustomFormat; const Settings &field : fields_) {
      const std::string &code = field["format"].text();
      if (!code.empty())
        formats += cat("<numFmt numFmtId=\"", id, "\" formatCode=\"", escaped(code), "\"/>");
      styles += style(code.empty() ? 0 : id++);
    }
    return cat("<styleSheet", mainNamespace, ">", formats.empty() ? "" : cat("<numFmts>", formats, "</numFmts>"),
               R"(<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills>)",
               R"(<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>)",
               "</fills><borders><border/></borders><cellStyleXfs>", style(0), "</cellStyleXfs><cellXfs>", styles,
               R"(</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)");
  }

  static std::string sheetHead(const SheetOutline &outline) {
    std::string widths;
    for (size_t column = 1; column <= outline.widths.size(); ++column)
      if (const int64_t width = outline.widths[column - 1])
        widths += cat("<col min=\"", column, "\" max=\"", column, "\" width=\"", width, R"(" customWidth="1"/>)");
    const bool isEmpty = outline.rows == 0 || outline.columns == 0;
    return cat("<worksheet", mainNamespace, "><dimension ref=\"A1",
               isEmpty ? "" : cat(":", columnName(outline.columns - 1), outline.rows), "\"/>",
               widths.empty() ? "" : cat("<cols>", widths, "</cols>"), "<sheetData>");
  }

  const std::vector<Settings> &fields_;
  std::vector<std::string> cellStarts_, styles_;
  std::unique_ptr<Packer> zip_;
  TextBuilder xml_;
  SpillFile spool_;
  std::vector<PackedPiece> spooled_;
};

} // namespace

std::unique_ptr<SheetWriter> makeXlsxWriter(const Settings &settings, const Site &site) {
  return std::make_unique<XlsxWriter>(settings, site);
}

} // namespace ktrc::rt::spreadsheet
