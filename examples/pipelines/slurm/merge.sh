#!/usr/bin/env bash
#SBATCH --job-name=vegbake-merge
# Joins the parts, and removes them once that has worked. The logs stay.
set -euo pipefail
parts=$1 output=$2
"$VEGBAKE" merge "$parts"/*.bin --output "$output"
rm "$parts"/*.bin
