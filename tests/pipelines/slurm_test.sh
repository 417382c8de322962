#!/usr/bin/env bash
# Starts munge and Slurm in a temporary folder, on loopback, runs examples/pipelines/slurm, and stops them.
set -euo pipefail
PATH=$PATH:/usr/sbin
host=$(uname -n)
# Slurm listens at the address of the machine's name. Where that is not loopback, the test takes a name that is.
if [[ $(getent ahostsv4 "$host") != 127.* && $host != localhost ]]; then
    if [[ $(id -u) != 0 ]]; then
        echo "$host is not a loopback name here; run this as root, which can give the test its own" >&2
        exit 1
    fi
    exec unshare --uts bash -c 'hostname localhost && exec "$@"' - "$0" "$@"
fi

VEGBAKE=$(realpath "${1:?usage: slurm_test.sh VEGBAKE}")
examples=$(realpath "$(dirname "$0")/../../examples")
folder=$(mktemp -d)
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export VEGBAKE SLURM_CONF=$folder/slurm.conf
daemons=()

stop() {
    local status=$? daemon
    ((status == 0)) || tail -n 20 "$folder"/*.log "$folder"/*.parts.*/*.log >&2 || true
    ((${#daemons[@]} < 3)) || timeout 10 scancel --user "$(id -un)" || true
    for daemon in "${daemons[@]}"; do
        if kill "$daemon" 2>/dev/null; then wait "$daemon" || true; fi
    done
    rm -rf "$folder"
}
trap stop EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# start LOG COMMAND...; the last to start is the first to stop.
start() {
    "${@:2}" >"$folder/$1.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120)) daemon
    until "${@:2}"; do
        for daemon in "${daemons[@]}"; do kill -0 "$daemon" || fail "a daemon ended before $1"; done
        ((SECONDS < deadline)) || fail "two minutes passed before $1"
        sleep 0.3
    done
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ $(squeue --noheader --format=%i || echo unknown) == "" ]]; }
state_of() { squeue --noheader --states=all --jobs="$1" --format=%T; }

write_configuration() {
    local ports
    read -ra ports < <(python3 -c 'import socket
taken = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(one.getsockname()[1] for one in taken))')
    cat >"$SLURM_CONF" <<CONF
ClusterName=vegbake
SlurmctldHost=${host%%.*}($host)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=${host%%.*} NodeAddr=$host CPUs=2
PartitionName=bake Nodes=ALL Default=YES State=UP
CONF
}

cd "$folder"
chmod 711 .  # munged wants everyone to be able to reach its socket.
mkdir state spool
write_configuration
mungekey --create --keyfile=munge.key
start munged munged --foreground --socket="$folder/munge.socket" --key-file="$folder/munge.key" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed"
await "munge started" test -S munge.socket
start slurmctld slurmctld -D
start slurmd slurmd -D
await "the node came up" node_is_idle

world=$examples/island/world.json
merge=$("$examples/pipelines/slurm/submit.sh" "$world" "the island.bin" 5 --seed 12)
await "the jobs ended" queue_is_empty
[[ $(state_of "$merge") == COMPLETED ]] || fail "the merge is $(state_of "$merge")"
logs=("the island.bin".parts.*/[0-9].log)
((${#logs[@]} == 5)) || fail "${#logs[@]} shards ran"
"$VEGBAKE" "$world" -o alone.bin --seed 12 --quiet
cmp alone.bin "the island.bin" || fail "the cluster's file differs from that of one process"
echo "ok: 5 shards and a merge on $(sinfo --version) give the $(wc -c <alone.bin) bytes of one process"

cat >flaky <<FLAKY
#!/bin/sh
[ "\$SLURM_ARRAY_TASK_ID" != 1 ] && exec "$VEGBAKE" "\$@"
FLAKY
chmod +x flaky
merge=$(VEGBAKE=$folder/flaky "$examples/pipelines/slurm/submit.sh" "$world" "the island.bin" 2 --seed 13)
await "the failing jobs ended" queue_is_empty
[[ $(state_of "$merge") == CANCELLED ]] || fail "after a failed shard the merge is $(state_of "$merge")"
cmp alone.bin "the island.bin" || fail "a failed run changed the last good file"
echo "ok: a failed shard cancels the merge, and the last good file stays"
