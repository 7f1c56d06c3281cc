#include "runtime/functions/machine.h"

#include "runtime/base/files.h"

#include <arpa/inet.h>
#include <ctime>
#include <ifaddrs.h>
#include <malloc.h>
#include <net/if.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace ktrc::rt {

void fn::hostName(TextBuilder &out) {
  utsname names{};
  uname(&names);
  out.append(names.nodename);
}

void fn::hostAddress(TextBuilder &out) {
  char text[INET_ADDRSTRLEN] = "127.0.0.1";
  if (ifaddrs *interfaces = nullptr; getifaddrs(&interfaces) == 0) {
    for (const ifaddrs *each = interfaces; each; each = each->ifa_next)
      if (each->ifa_addr && each->ifa_addr->sa_family == AF_INET && !(each->ifa_flags & IFF_LOOPBACK)) {
        inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in *>(each->ifa_addr)->sin_addr, text, sizeof text);
        break;
      }
    freeifaddrs(interfaces);
  }
  out.append(text);
}

int64_t fn::processId() { return getpid(); }

int64_t fn::processorCount() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
}

int64_t fn::processorTime() { return std::clock() / (CLOCKS_PER_SEC / 1000); }

using MemoryFigures = struct sysinfo;

static int64_t memoryFigure(unsigned long MemoryFigures::*figure) {
  MemoryFigures figures{};
  sysinfo(&figures);
  return static_cast<int64_t>(figures.*figure * figures.mem_unit);
}

int64_t fn::totalMemory() { return memoryFigure(&MemoryFigures::totalram); }
int64_t fn::freeMemory() { return memoryFigure(&MemoryFigures::freeram); }
int64_t fn::totalSwap() { return memoryFigure(&MemoryFigures::totalswap); }
int64_t fn::freeSwap() { return memoryFigure(&MemoryFigures::freeswap); }

int64_t fn::mappedMemory() {
  const std::string pages = readFileIfExists("/proc/self/statm").value_or("");
  return toInteger(split(pages, ' ').front()).value_or(0) * getpagesize();
}

int64_t fn::heapSize() {
  const auto heap = mallinfo2();
  return static_cast<int64_t>(heap.arena + heap.hblkhd);
}

int64_t fn::freeHeap() { return static_cast<int64_t>(mallinfo2().fordblks); }

} // namespace ktrc::rt
