// Built into the programs under AddressSanitizer. What a driver holds in its own statics would look
// leaked once the driver is unloaded, so nothing is.

extern "C" int dlclose(void* /*library*/) { return 0; }
