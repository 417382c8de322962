#!/usr/bin/env bash
#SBATCH --job-name=vegbake-shard
# One task of the array that submit.sh starts.
set -euo pipefail
world=$1 parts=$2 shards=$3
shift 3
exec "$VEGBAKE" bake "$world" --output "$parts/$SLURM_ARRAY_TASK_ID.bin" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
