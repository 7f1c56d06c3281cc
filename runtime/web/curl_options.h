// What the clients of HTTP and of file servers set on a libcurl handle alike.
#pragma once

#include "runtime/web/client.h"

#include <curl/curl.h>

namespace ktrc::rt::web {

template <class T>
void setOption(void *handle, CURLoption option, T value) {
  if (const CURLcode code = curl_easy_setopt(handle, option, value))
    throw Error("cannot set up libcurl: ", curl_easy_strerror(code));
}

/// With a PEM file, trusts its authorities in place of the system's.
inline void trustOnly(void *handle, const std::string &authorities) {
  if (!authorities.empty()) {
    setOption(handle, CURLOPT_CAINFO, authorities.c_str());
    setOption(handle, CURLOPT_CAPATH, nullptr);
  }
}

/// Call it even without a host, so that the environment's proxy is ignored, as it is by PDI.
inline void useProxy(void *handle, const std::string &host, int64_t port, const Login &login) {
  setOption(handle, CURLOPT_PROXY, host.c_str());
  setOption(handle, CURLOPT_NOPROXY, "");
  setOption(handle, CURLOPT_PROXYPORT, long{port});
  if (!login.user.empty()) {
    setOption(handle, CURLOPT_PROXYAUTH, CURLAUTH_ANY);
    setOption(handle, CURLOPT_PROXYUSERNAME, login.user.c_str());
    setOption(handle, CURLOPT_PROXYPASSWORD, login.password.c_str());
  }
}

} // namespace ktrc::rt::web
