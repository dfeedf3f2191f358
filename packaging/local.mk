# What an installed Tenon needs beside its programs and headers, and the release tarball.

# DLPack's header goes off the default include path, where it cannot shadow the system's. Its
# licence is the Apache License 2.0, whose text a tarball carries and most systems have.
dlpackdir = $(pkgincludedir)/third-party/dlpack
dlpack_DATA = $(DLPACK_HEADER)
DLPACK_LICENSE = $(firstword $(wildcard $(srcdir)/.cache/dlpack/LICENSE \
	/usr/share/common-licenses/Apache-2.0 /usr/share/licenses/spdx/Apache-2.0.txt))

pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/Tenon
completiondir = $(datadir)/bash-completion/completions
pkgconfig_DATA = tenon.pc tenon-io.pc
cmake_DATA = TenonConfig.cmake TenonConfigVersion.cmake
man1_MANS = tenon.1

# The way from one installed folder to another. Nothing installed holds an absolute path.
relative_path = $(shell realpath -ms --relative-to='$(1)' '$(2)')

FROM_TEMPLATES = tenon.pc tenon-io.pc TenonConfig.cmake TenonConfigVersion.cmake tenon.1
CLEANFILES += $(FROM_TEMPLATES)
$(FROM_TEMPLATES) tenon-static.pc: %: $(srcdir)/packaging/%.in Makefile
	$(AM_V_GEN)sed -e 's|[@]version@|$(VERSION)|' \
		-e 's|[@]libdir_to_prefix@|$(call relative_path,$(libdir),$(prefix))|' \
		-e 's|[@]libdir_to_includedir@|$(call relative_path,$(libdir),$(includedir))|' \
		$< >$@.tmp && mv $@.tmp $@

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)' '$(DESTDIR)$(dlpackdir)'
	$(INSTALL_DATA) $(srcdir)/packaging/completion.bash '$(DESTDIR)$(completiondir)/tenon'
	$(if $(DLPACK_LICENSE),$(INSTALL_DATA) $(DLPACK_LICENSE) '$(DESTDIR)$(dlpackdir)/LICENSE')

# Libtool's .la files name the folder that they were installed in, and nothing here reads them.
install-exec-hook:
	rm -f $(lib_LTLIBRARIES:%='$(DESTDIR)$(libdir)/%')

# tenon.pc says what the link is for.
install-data-hook:
	ln -sfn tenon '$(DESTDIR)$(pkgconfigdir).tenon'
	rm -f $(plugin_LTLIBRARIES:%='$(DESTDIR)$(plugindir)/%')

# Without the .la files Libtool cannot find the libraries. Folders go only if they are empty, so
# other people's plugins stay.
uninstall-hook:
	rm -f $(lib_LTLIBRARIES:%.la='$(DESTDIR)$(libdir)'/%.so*)
	rm -f $(plugin_LTLIBRARIES:%.la='$(DESTDIR)$(plugindir)/%.so')
	rm -f '$(DESTDIR)$(pkgconfigdir).tenon'
	rm -f '$(DESTDIR)$(completiondir)/tenon' '$(DESTDIR)$(dlpackdir)/LICENSE'
	for folder in '$(dlpackdir)' '$(pkgincludedir)/third-party' '$(pkgincludedir)' \
		'$(plugindir)' '$(cmakedir)'; do \
		rmdir '$(DESTDIR)'"$$folder" 2>/dev/null || :; \
	done

dist-hook:
	$(srcdir)/packaging/fill-tarball.sh '$(srcdir)' '$(distdir)' \
		'$(DLPACK_HEADER)' '$(DLPACK_LICENSE)'
