#!/bin/bash
# One scan on two nodes. Submit it from the folder that holds archive/ and archive-audit.toml:
#
#   sbatch audit.sbatch
#
# Every node must see the same environment and the same index, under the same paths. Submit it again to resume.
#SBATCH --job-name=citesift
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=1G
#SBATCH --time=12:00:00
set -euo pipefail

# An environment with the extra: pip install '.[cluster]'
source "$HOME/citesift/.venv/bin/activate"

# Whoever reaches a scheduler can run code on it and read the documents. Name the cluster's private network here,
# and on a network that others share, set up Dask's TLS.
interface=ib0
scheduler="$PWD/scheduler-$SLURM_JOB_ID.json"

dask scheduler --interface "$interface" --port 0 --scheduler-file "$scheduler" \
    --no-dashboard --dashboard-address 127.0.0.1:0 &
trap 'kill $(jobs -p)' EXIT
until [ -s "$scheduler" ]; do
    kill -0 $!
    sleep 1
done

# Each of a worker's threads keeps one process of citesift's busy.
srun dask worker --interface "$interface" --nthreads "$SLURM_CPUS_PER_TASK" --scheduler-file "$scheduler" \
    --no-dashboard --dashboard-address 127.0.0.1:0 &

# --max-time leaves an hour for publishing.
citesift scan archive/ --config archive-audit.toml --offline --scheduler "$scheduler" --max-time 11h
