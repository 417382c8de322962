#!/usr/bin/env bash
# Bakes a world on a Slurm cluster: an array job of shards, and a merge that starts once all are done.
# The world, the output's folder and vegbake must have the same paths on every node. sbatch takes its
# settings from the environment, as in SBATCH_PARTITION=bake. This prints the number of the merge job.
set -euo pipefail
if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: submit.sh WORLD OUTPUT SHARDS [VEGBAKE OPTIONS...]" >&2
    exit 2
fi
here=$(dirname "${BASH_SOURCE[0]}") world=$1 output=$2 shards=$3
shift 3
export VEGBAKE=${VEGBAKE:-vegbake}

# A new folder for each submission, so that no part of an earlier one is merged by mistake.
parts=$(mktemp -d "$output.parts.XXXXXX")
array=$(sbatch --parsable --array="0-$((shards - 1))" --cpus-per-task="${CPUS_PER_SHARD:-1}" \
    --output="$parts/%a.log" "$here/shard.sh" "$world" "$parts" "$shards" "$@")
sbatch --parsable --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$parts/merge.log" "$here/merge.sh" "$parts" "$output"
