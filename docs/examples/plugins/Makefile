# Builds the example plugins against an installed Tenon: make -f THIS_FILE [tenon-NAME.so]
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))
RUSTC ?= rustc
CFLAGS ?= -O2 -Wall -Wextra
CXXFLAGS ?= -O2 -Wall -Wextra
PLUGIN_FLAGS = -shared -fPIC -fvisibility=hidden -ffp-contract=off \
	$(shell pkg-config --cflags tenon)

all: tenon-window.so tenon-extra.so tenon-watch.so tenon-sparse.so tenon-cxx.so tenon-rust.so

tenon-%.so: %.c
	$(CC) $(PLUGIN_FLAGS) $(CFLAGS) -o $@ $<

tenon-%.so: %.cc
	$(CXX) -std=c++20 $(PLUGIN_FLAGS) $(CXXFLAGS) -o $@ $<

# A panic must not unwind into the core.
tenon-%.so: %.rs
	$(RUSTC) --edition 2021 --crate-type cdylib -O -C panic=abort $(RUSTFLAGS) -o $@ $<

.PHONY: all
