// What the steps and the operator `http_request` agree on. It sends one request for each row, in row order.
//
// Arguments, all Strings: the method, the body, the URL if `url_in_field` is set, then a name and a value for each of
// the setting `places`.
// Results: why the row failed or null, the body, the status, the milliseconds taken, and the headers as JSON.
#pragma once

#include <cstdint>

namespace ktrc::rt::web {

/// The step whose habits are followed.
enum class Style : uint8_t { Rest, Get, Post };

/// Where a name and its value go in the request.
enum class Place : uint8_t { Header, Query, Matrix, Form };

} // namespace ktrc::rt::web
