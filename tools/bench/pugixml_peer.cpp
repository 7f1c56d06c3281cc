// pugixml_peer WORKLOAD DATA OUT: the XML workloads written by hand on pugixml. Prints the seconds taken.
#include <charconv>
#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>
#include <pugixml.hpp>
#include <string>

static std::string countries(const std::string &data) {
  pugi::xml_document document;
  document.load_file((data + "/countries.xml").c_str());
  std::string out = "country,capital,language,percentage\n";
  for (auto country : document.child("world").children("country"))
    for (auto language : country.children("language")) {
      const char *text = language.child_value("percentage");
      double percentage = 0;
      std::from_chars(text, text + std::strlen(text), percentage);
      if (std::strcmp(language.attribute("isofficial").value(), "T") != 0)
        continue;
      char digits[32];
      char *end = std::to_chars(digits, digits + sizeof digits, percentage, std::chars_format::fixed, 1).ptr;
      out.append(country.child_value("name")).append(1, ',').append(country.child_value("capital")).append(1, ',');
      out.append(language.child_value("name")).append(1, ',').append(digits, end).append(1, '\n');
    }
  return out;
}

static std::string readings(const std::string &data) {
  pugi::xml_document document;
  document.load_file((data + "/readings.xml").c_str());
  std::string out = "station,day,value\n";
  for (auto station : document.child("m:network").children("m:station"))
    for (auto reading : station.children("m:reading"))
      if (std::strcmp(reading.attribute("kind").value(), "air") == 0) {
        out.append(station.attribute("name").value()).append(1, ',').append(reading.attribute("day").value());
        out.append(1, ',').append(std::to_string(reading.attribute("value").as_llong())).append(1, '\n');
      }
  return out;
}

static std::string documents(const std::string &data) {
  std::ifstream lines(data + "/documents.txt");
  pugi::xml_document document;
  std::string out = "id,sku,quantity\n";
  for (std::string line; std::getline(lines, line);) {
    document.load_buffer_inplace(line.data(), line.size());
    const pugi::xml_node order = document.child("order"), item = order.child("item");
    out.append(std::to_string(order.attribute("id").as_llong())).append(1, ',').append(item.child_value("sku"));
    out.append(1, ',').append(std::to_string(item.child("quantity").text().as_llong())).append(1, '\n');
  }
  return out;
}

int main(int count, char **words) {
  if (count != 4)
    return 1;
  const std::string workload = words[1];
  const auto start = std::chrono::steady_clock::now();
  const auto work = workload == "xml" ? countries : workload == "xml-attributes" ? readings : documents;
  if (!(std::ofstream(std::string(words[3]) + "/" + workload + ".csv") << work(words[2]) << std::flush))
    return 1;
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << "\n";
}
