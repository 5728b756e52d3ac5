#!/bin/sh
# Trains one run of a preset in each task of a Slurm job array:
#
#   runs=$(aniso-lab list --preset paper | wc -l)
#   sbatch --array=0-$((runs - 1)) array.sbatch paper RUNS [--set key=value]... [--data DIR]
#
# RUNS is a folder that the nodes share. A task that is requeued resumes from its checkpoint, and
# submitting the array again trains only what is unfinished. ANISO_LAB names the program, if it is
# not on the PATH. The memory is for the exact spectra; every other run takes under 1 GiB.
#
#SBATCH --job-name=aniso-lab
#SBATCH --cpus-per-task=1
#SBATCH --mem=3G
#SBATCH --time=02:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=aniso-lab-%A_%a.log
set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
  echo 'usage: sbatch --array=0-LAST array.sbatch PRESET RUNS [flags of aniso-lab run]' >&2
  exit 2
fi
preset=$1 runs=$2
shift 2
exec "${ANISO_LAB:-aniso-lab}" run --preset "$preset" --out "$runs" \
  --index "$SLURM_ARRAY_TASK_ID" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
