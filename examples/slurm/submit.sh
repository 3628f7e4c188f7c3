#!/usr/bin/env bash
# Submits a `ladders compare` to Slurm as a job array of shards, with a merge that waits for them.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: submit.sh SHARDS OUT [BOARD or flag of `ladders compare`]...

The results go to the folder OUT, and the shards and logs to OUT.shards.
Prints the job ids of the array and of the merge, each as `sbatch --parsable` does.
SHARDS must be below MaxArraySize in `scontrol show config`, which is 1001 by default.

  LADDERS  the binary, which every node must see (default: ladders, on PATH)
  CPUS     cores for each shard (default: 1)

sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT and the like.
END
    exit 2
}

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then usage; fi
count=$1
out=$(realpath -m -- "$2")
shift 2
cpus=${CPUS:-1}
if ! ladders=$(command -v -- "${LADDERS:-ladders}"); then
    echo "submit.sh: cannot find ${LADDERS:-ladders}; set LADDERS to the binary" >&2
    exit 2
fi
shards=$out.shards
mkdir -p -- "$shards"
# Slurm expands % in the name of a log.
logs=${shards//%/%%}

# Each job's script is read from standard input, and gets its values as arguments, so nothing is
# quoted twice. With --resume, a task that is requeued or submitted again goes on where it was.
array=$(sbatch --parsable --job-name=ladders --array="1-$count" --cpus-per-task="$cpus" \
    --requeue --open-mode=append --output="$logs/%a.log" \
    /dev/stdin "$ladders" "$count" "$shards" "$cpus" "$@" <<'END'
#!/bin/sh
ladders=$1 count=$2 shards=$3 cpus=$4
shift 4
exec "$ladders" compare --shard "$SLURM_ARRAY_TASK_ID/$count" --resume \
    --out "$shards/$SLURM_ARRAY_TASK_ID" --threads "$cpus" "$@"
END
) || {
    echo "submit.sh: if sbatch blames the array: SHARDS ($count) must be below MaxArraySize," \
        "which \`scontrol show config\` gives" >&2
    exit 2
}
# With several clusters the answer is ID;CLUSTER, and the id means nothing on another.
cluster=()
if [[ $array == *\;* ]]; then cluster=("--clusters=${array#*;}"); fi

folders=()
for ((shard = 1; shard <= count; shard++)); do folders+=("$shard"); done
# A task that failed once never satisfies afterok, even when its requeue succeeds. So the merge
# runs in any case, and names the shards that are not finished.
merge=$(sbatch --parsable --job-name=ladders-merge --cpus-per-task="$cpus" \
    ${cluster[@]+"${cluster[@]}"} --dependency="afterany:${array%%;*}" --output="$logs/merge.log" \
    /dev/stdin "$(realpath -- "$ladders")" "$shards" --out "$out" --threads "$cpus" \
    "${folders[@]}" <<'END'
#!/bin/sh
ladders=$1
cd "$2" || exit 2
shift 2
exec "$ladders" merge "$@"
END
)
echo "$array $merge"
