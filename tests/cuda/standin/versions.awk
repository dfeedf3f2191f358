# Reads cuda.h and then cudaTypedefs.h. For each driver call it prints the symbol that cuda.h means
# by its name, and the versions for which cuGetProcAddress gives a function of that signature.
FNR == 1 { file++ }

file == 1 && $1 == "#define" && $2 ~ /^cu[A-Z]/ && match($3, /cu[A-Za-z0-9]+_v[0-9]/) {
    symbol[$2] = substr($3, RSTART, RLENGTH)
}

# The signatures of old binaries follow this line.
file == 2 && /defined\(__CUDA_API_VERSION_INTERNAL\)/ { old = 1 }

file == 2 && !old && $1 == "typedef" && match($0, /PFN_cu[A-Za-z0-9]+_v[0-9]+\)/) {
    split(substr($0, RSTART + 4, RLENGTH - 5), part, "_v")
    name = part[1]
    version = part[2] + 0
    if (!(name in lowest) || version < lowest[name]) {
        second[name] = name in lowest ? lowest[name] : 0
        lowest[name] = version
    } else if (!second[name] || version < second[name]) {
        second[name] = version
    }
    if (version > highest[name]) highest[name] = version
    parameters[name, version] = substr($0, RSTART + RLENGTH)
}

END {
    print "#include \"cuda/standin/generated.h\""
    print "const call_info driver_calls[] = {"
    for (name in lowest) {
        renamed = name in symbol
        changed = renamed && parameters[name, lowest[name]] != parameters[name, highest[name]]
        printf "{\"%s\", \"%s\", %d, %d},\n", name, renamed ? symbol[name] : name,
            changed ? highest[name] : lowest[name], renamed || !second[name] ? 99999 : second[name]
    }
    print "{0}};"
}
