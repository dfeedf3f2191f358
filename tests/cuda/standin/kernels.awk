# Reads PTX files, and prints what the stand-in driver needs to know of each module and kernel.
BEGIN { print "#include \"cuda/standin/generated.h\"" }

FNR == 1 {
    image = FILENAME
    sub(/\.ptx$/, ".fatbin", image)
    module = FILENAME
    sub(/.*\//, "", module)
    sub(/\.ptx$/, "", module)
    printf "__asm__(\".pushsection .rodata\\n%s_start: .incbin \\\"%s\\\"\\n", module, image
    printf "%s_end:\\n.popsection\");\n", module
    printf "extern __attribute__((visibility(\"hidden\"))) const unsigned char "
    printf "%s_start[], %s_end[];\n", module, module
}

# PTX 8.0 came with CUDA 12.0, and 9.0 with 13.0.
$1 == ".version" {
    split($2, release, ".")
    images = images sprintf("{\"%s\", %d, %s_start, %s_end},\n", module,
        (release[1] + 4) * 1000 + release[2] * 10, module, module)
}

function bytes(line) {
    match(line, /\[[0-9]+\]/)
    return substr(line, RSTART + 1, RLENGTH - 2)
}

/\.entry / {
    name = $NF
    sub(/\(.*/, "", name)
    size = shared = cooperates = 0
    threads = 1024
}
name && $1 == ".param" && index($0, name "_param_") { size += bytes($0) }
name && $1 == ".maxntid" { threads = $2 + 0 }
name && $1 == ".shared" { shared += bytes($0) }
name && /bar\.sync|shfl\.sync/ { cooperates = 1 }
name && /^}/ {
    printf "extern const host_kernel %s;\n", name
    kernels = kernels sprintf("{\"%s\", \"%s\", %d, %d, %d, %d, &%s},\n", name, module, size,
        threads, shared, cooperates, name)
    name = ""
}

END {
    printf "const module_info module_images[] = {\n%s{0}};\n", images
    printf "const kernel_info kernels[] = {\n%s{0}};\n", kernels
    print "const size_t kernel_count = sizeof kernels / sizeof kernels[0] - 1;"
}
