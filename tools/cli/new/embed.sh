#!/bin/sh
# embed.sh FILE...: prints C that defines each file's text as the string template_NAME.
set -eu
echo '#include "new/templates.h"'
for file; do
    echo "const unsigned char template_$(basename "$file" | tr . _)[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
