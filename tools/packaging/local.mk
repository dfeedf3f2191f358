# What an installed Tenon needs beside its programs and headers.

# DLPack's header goes off the default include path, where it cannot shadow the system's.
dlpackdir = $(pkgincludedir)/third-party/dlpack
dlpack_DATA = $(DLPACK_HEADER)
