# The sandbox's half of a workspace: bash -c "$this" helper VERB BASE ARGUMENT...
#
# BASE/work is the workspace, and BASE/jobs holds what the client uploads for a verb. A job is data, with
# a NUL after each word, and is never evaluated. Answers are in base64, since the API carries only text.
# It takes Bash 4.4, and GNU's coreutils and findutils.

# shellcheck shell=bash
set -uo pipefail
verb=$1 base=$2
root=$base/work
shift 2

# helper.rs knows these exit codes.
readonly MISSING=70 OUTSIDE=71 FOLDER=72 NOT_FOLDER=73 IRREGULAR=74 TOO_LARGE=75 DENIED=76 TOO_MANY=77

# Reads a word into the variable that it is given, which is one of these.
real='' entry='' path='' mode='' size=''
word() { IFS= read -r -d '' "$1"; }

# Sets `real` to where a path leads, and fails if that is outside the workspace.
resolve() {
    word real < <(realpath -mz -- "$root/$1") && [[ $real == "$root" || $real == "$root"/* ]]
}

# Exits unless `real` is a regular file or could become one.
expect_file() {
    [[ -d $real ]] && exit $FOLDER
    [[ -L $real || (-e $real && ! -f $real) ]] && exit $IRREGULAR
    local above=${real%/*}
    until [[ -e $above/ || -e $above ]]; do above=${above%/*}; done
    [[ -d $above/ ]] || exit $NOT_FOLDER
}

# NAME FOLDER...; here BASE is the folder to make it in. Prints its real path.
do_open() {
    cd -- "${base:-${TMPDIR:-/tmp}}" && (umask 077 && mkdir -p -- "$1") && cd -- "$1" || exit
    mkdir -p jobs work && printf '%s\0' . "${@:2}" >folders && make_folders . && printf %s "$(pwd -P)" | base64 -w0
}

# BASE. Makes those of the workspace's own folders that are missing.
make_folders() {
    (cd -- "$1/work" && xargs -0 mkdir -p -- <../folders)
}

# PATH LIMIT. Succeeds if the client may download the file.
do_check() {
    resolve "$1" || exit $OUTSIDE
    expect_file
    [[ -e $real ]] || exit $MISSING
    [[ -r $real ]] || exit $DENIED
    (($(stat -c %s -- "$real") <= $2)) || exit $TOO_LARGE
}

# FOLDER LIMIT. Prints the paths of the files below it.
do_list() {
    resolve "$1" || exit $OUTSIDE
    [[ -e $real ]] || exit $MISSING
    [[ -d $real ]] || exit $NOT_FOLDER
    find "$real" -mindepth 1 -printf '%y%P\0' | while word entry; do
        ((++seen <= $2)) || exit $TOO_MANY
        found=${1:+$1/}${entry:1}
        if [[ $entry == f* ]] || { [[ $entry == l* ]] && resolve "$found" && [[ -f $real ]]; }; then
            printf '%s\0' "$found"
        fi
    done | base64 -w0
}

# JOB, which has a path, `x` or `-`, a size and that many bytes for each file.
do_write() {
    exec <"$base/jobs/$1" && rm -- "$base/jobs/$1" || exit
    while word path && word mode && word size; do
        resolve "$path" || exit $OUTSIDE
        expect_file
        [[ -d ${real%/*} ]] || mkdir -p -- "${real%/*}" || exit
        [[ -w $real || (! -e $real && -w ${real%/*}) ]] || exit $DENIED
        # The file is replaced only once its new content is whole, since the disk may fill up.
        local draft=$base/jobs/$1.draft
        head -c "$size" >"$draft" || { rm -f -- "$draft" && exit 1; }
        [[ ! -e $real ]] || chmod --reference "$real" -- "$draft" || exit
        mv -fT -- "$draft" "$real" || exit
        [[ $mode != x ]] || chmod 755 -- "$real" || exit
    done
}

# JOB, which has the paths, none of them at the top.
do_remove() {
    exec <"$base/jobs/$1" && rm -- "$base/jobs/$1" || exit
    while word path; do
        resolve "${path%/*}" && rm -d -- "$real/${path##*/}" 2>/dev/null
    done
    true
}

# JOB SECONDS LIMIT PROGRAMS VARIABLES. The job has a folder, that many programs and variables, then the arguments.
# Prints a line each for the exit code, the program, the starts of stdout and stderr, and their ends.
do_run() {
    job=$base/jobs/$1
    trap 'end_groups "$job.group"; rm -f -- "$job" "$job".*' EXIT
    make_folders "$base" 2>/dev/null
    mapfile -d '' words <"$job" && rm -- "$job" && cd -- "${words[0]}" || exit
    local variables=("PATH=$PATH" "${words[@]:1+$4:$5}") search program readers=()
    for variable in "${variables[@]}"; do
        [[ $variable == PATH=* ]] && search=${variable#PATH=}
    done
    for name in "${words[@]:1:$4}"; do
        program=$(PATH=$search type -P -- "$name") && break
    done
    [[ $program ]] || exit $MISSING

    # Reads on past the limit, or the program would block on a full pipe.
    for stream in "$job".{out,err}; do
        mkfifo -- "$stream.pipe" && : >"$stream" && : >"$stream.end" || exit
        { stdbuf -o0 head -c "$3" >"$stream"; tail -c "$3" >"$stream.end"; } <"$stream.pipe" &>/dev/null &
        readers+=($!)
    done

    # Job control gives it a process group. `timeout` ends that group even if the client is gone, and the inner
    # shell keeps `env` from taking a program with `=` in its path for a variable.
    set -m
    timeout -s KILL "$2" env -i -- "${variables[@]}" "$BASH" -c 'exec -- "$@"' bash \
        "$program" "${words[@]:1+$4+$5}" </dev/null >"$job.out.pipe" 2>"$job.err.pipe" &
    local group=$!
    set +m
    echo $group >"$job.group"
    [[ -e $job.stop ]] && kill -KILL -- -$group
    wait $group
    echo $?
    kill -KILL -- -$group 2>/dev/null

    # A process that left the group can keep a pipe open for ever, so the wait for the output is limited.
    for _ in {1..100}; do
        kill -0 "${readers[@]}" 2>/dev/null || break
        sleep 0.01
    done
    printf %s "$program" | base64 -w0
    for stream in "$job".{out,err,out.end,err.end}; do
        echo && base64 -w0 <"$stream" || exit
    done
}

end_groups() {
    for file; do
        [[ -s $file ]] && kill -KILL -- "-$(<"$file")" 2>/dev/null
    done
    true
}

# JOB. Leaves a marker file, which stops a `run` that has not started its program yet.
do_stop() {
    [[ -d $base/jobs ]] && : >"$base/jobs/$1.stop"
    end_groups "$base/jobs/$1.group"
}

do_close() {
    end_groups "$base"/jobs/*.group
    chmod -R u+rwX -- "$base" 2>/dev/null
    rm -rf -- "$base"
}

seen=0
"do_$verb" "$@"
