# shellcheck shell=bash
# release [STEP...] run the checks that are too slow for every change, and print a table of results
# Each step is a task, but for "clang", which is `sanitize clang`.
all_steps=(oldest-gcc musl cross coverage valgrind clang fuzz wheels dist)
[[ $# -gt 0 ]] || set -- "${all_steps[@]}"
for step in "$@"; do
    [[ " ${all_steps[*]} " == *" $step "* ]] ||
        die "there is no step \"$step\"; choose from: ${all_steps[*]}"
done
need_packages "so that the steps share what they compile" ccache
cd "${root:?}" || exit
mkdir -p build/release-logs

# row STEP RESULT SECONDS [LOG]
row() {
    printf '%-12s %-7s %3d:%02d  %s' "$1" "$2" $(($3 / 60)) $(($3 % 60)) "${4:-}"
}

rows=()
overall=passed
for step in "$@"; do
    if [[ $step == clang ]]; then command=(sanitize clang); else command=("$step"); fi
    echo "== tools/dev ${command[*]} (at $SECONDS s)"
    log=build/release-logs/$step.log
    start=$SECONDS
    result=passed
    tools/dev "${command[@]}" 2>&1 | tee "$log" || result=FAILED overall=FAILED
    rows+=("$(row "$step" $result $((SECONDS - start)) "$log")")
done
printf '%s\n' "" "${rows[@]}" "$(row all $overall $SECONDS)"
[[ $overall == passed ]]
