// Only in the program that is linked statically. Without $HOME, LLVM looks the user up, and the C
// library would load the host's modules for that, which are made for another version of it.

#if __has_include(<nss.h>)
#include <nss.h>

[[gnu::constructor]] static void lookUpUsersInFilesOnly() {
  __nss_configure_lookup("passwd", "files");
}
#endif
