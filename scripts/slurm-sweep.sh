#!/usr/bin/env bash
# Plays a sweep on Slurm: the shards as a job array, then their merge as a dependent job.
#
#   scripts/slurm-sweep.sh SHARDS FOLDER SCENARIO [options of `fairfight sweep`]
#
# FOLDER must be on a file system that all nodes share. The result goes to FOLDER/merged.
# A requeued task resumes from its checkpoint. Choose a partition or a time limit with sbatch's
# own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT. A task that reaches its time limit
# is not requeued: submit it again with ONLY. SHARDS must be below the cluster's MaxArraySize.
#
#   FAIRFIGHT   the program, as the nodes see it (default: fairfight)
#   CPUS        cores for each shard (default: 1)
#   ONLY        the shards to submit, such as 3,17, when the others are finished (default: all)
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS FOLDER SCENARIO [options of fairfight sweep]" >&2
  exit 2
fi
shards=$1
folder=$2
shift 2

# Only the merge draws, and it must be told how to write the result.
sweep=()
output=()
while [[ $# -gt 0 ]]; do
  case $1 in
    --out | --out=* | --shard | --shard=* | --threads | --threads=*)
      echo "$0: leave out ${1%%=*}, which follows from SHARDS, FOLDER and CPUS" >&2
      exit 2
      ;;
    --no-charts | --chart-format=* | --format=* | --excel) output+=("$1") ;;
    --chart-format | --format)
      output+=("$1" "${2:?$1 needs a value}")
      shift
      ;;
    --force)
      sweep+=("$1")
      output+=("$1")
      ;;
    *) sweep+=("$1") ;;
  esac
  shift
done

program=${FAIRFIGHT:-fairfight}
mkdir -p -- "$folder/logs"
# sbatch reads % in a log's name as a pattern.
logs=${folder//%/%%}/logs

array=$(
  sbatch --parsable --job-name=fairfight-shard --array="${ONLY:-1-$shards}" --requeue \
    --cpus-per-task="${CPUS:-1}" --open-mode=append --output="$logs/shard-%a.log" \
    /dev/stdin "$program" "$shards" "$folder" "${sweep[@]}" <<'SHARD'
#!/usr/bin/env bash
exec "$1" sweep "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$2" --out "$3/shards/$SLURM_ARRAY_TASK_ID" \
  --threads "$SLURM_CPUS_PER_TASK" --no-charts
SHARD
)
array=${array%%;*}

# After any ending, not only a good one: a shard with a failed [[expect]] exits 1 but is whole,
# and `merge` itself names the shards that are missing or unfinished.
merge=$(
  sbatch --parsable --job-name=fairfight-merge --dependency="afterany:$array" --requeue \
    --output="$logs/merge.log" /dev/stdin "$program" "$folder" ${output[@]+"${output[@]}"} <<'MERGE'
#!/usr/bin/env bash
exec "$1" merge "$2/shards" --out "$2/merged" "${@:3}"
MERGE
)

echo "The shards are job $array, and their merge is job ${merge%%;*}. Logs are in $folder/logs."
