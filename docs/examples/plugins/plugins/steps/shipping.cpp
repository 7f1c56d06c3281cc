#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Step, "Shipping", "Shipping cost", "Transform", "Prices a parcel by its weight") Shipping {
  double perKilo = 1.5;
  std::string home = "DE";

  void row(double weight, std::string_view country, double &cost, std::string &zone) const {
    if (weight <= 0)
      throw std::invalid_argument("a parcel must weigh something");
    zone = country == home ? "domestic" : "abroad";
    cost = weight * perKilo * (country == home ? 1 : 2);
  }
};
