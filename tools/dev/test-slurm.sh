# shellcheck shell=bash
# Run the Slurm example on a private cluster of this one machine, and compare it with a single bake.
build release vegbake_program
need slurmctld slurmd slurm-client munge
tests/pipelines/slurm_test.sh build/vegbake
