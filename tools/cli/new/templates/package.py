"""The wheel puts tenon-PLUGIN_NAME.so beside this file, where Tenon finds it."""
