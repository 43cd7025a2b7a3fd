"""Run a kaiseki pipeline over a Spark DataFrame.

Call ship() once and then annotate(), or give this file to spark-submit. docs/scaling.md shows both.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

from pyspark import SparkFiles, TaskContext
from pyspark.sql import DataFrame, Observation, Row, SparkSession, functions
from pyspark.sql.types import StringType, StructField, StructType

ARCHIVE_FOLDER = "kaiseki-archive"


def ship(spark: SparkSession, archive: str, files: Iterable[str] = ()) -> None:
    """Send every executor a release archive, and any pipeline, model, dictionary or plugin of your own."""
    spark.sparkContext.addArchive(f"{archive}#{ARCHIVE_FOLDER}")
    spark.sparkContext.addPyFile(__file__)
    for file in files:
        spark.sparkContext.addFile(file)


def annotate(
    notes: DataFrame, pipeline: str, text_column: str = "text", id_column: str = "id", options: Sequence[str] = ()
) -> DataFrame:
    """Return the rows of notes with two more columns.

    `document` is the JSON that `kaiseki run` writes for the row, and `error` is null unless that
    document failed. Each of options is a STEP.KEY=VALUE. A path names a shipped file, without its folder.
    """
    added = ["document", "error"]
    if taken := set(added) & {name.lower() for name in notes.columns}:
        raise ValueError(f"the result needs the column name {min(taken)!r}; rename that column first")
    if missing := {text_column, id_column} - set(notes.columns):
        raise ValueError(f"there is no column {min(missing)!r}; choose from {', '.join(notes.columns)}")
    arguments = ["run", pipeline, "--from=jsonl", "--to=jsonl", *(f"--set={option}" for option in options)]

    def partition(rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
        for row, document, error in exchange(start(arguments), rows, text_column, id_column):
            yield *row, document, error

    schema = StructType([*notes.schema.fields, *(StructField(name, StringType()) for name in added)])
    return notes.sparkSession.createDataFrame(notes.rdd.mapPartitions(partition), schema)


def start(arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start the shipped kaiseki among the shipped files, on no more cores than Spark gave the task."""
    shipped = Path(SparkFiles.getRootDirectory()).resolve()
    [program] = (shipped / ARCHIVE_FOLDER).glob("*/kaiseki")
    task = TaskContext.get()
    environment = {**os.environ, "KAISEKI_PLUGIN_PATH": str(shipped), "GOMAXPROCS": str(task.cpus() if task else 1)}
    pipe = subprocess.PIPE
    return subprocess.Popen([program, *arguments], cwd=shipped, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)


def exchange(
    kaiseki: subprocess.Popen[bytes], rows: Iterable[Row], text_column: str, id_column: str
) -> Iterator[tuple[Row, str, str | None]]:
    """Yield each row with its document and that document's error. Raise unless every row got its document.

    kaiseki answers in input order and reads only a little ahead, so few rows are ever waiting.
    """
    waiting: deque[Row] = deque()

    def feed(stdin: IO[bytes]) -> None:
        # If kaiseki has ended, the row that could not be written stays in waiting, and fails the task.
        with suppress(BrokenPipeError), stdin:
            for row in rows:
                waiting.append(row)
                key = row[id_column]
                document = {"id": None if key is None else str(key), "text": row[text_column]}
                stdin.write(json.dumps(document, ensure_ascii=False).encode() + b"\n")

    assert kaiseki.stdin and kaiseki.stdout and kaiseki.stderr
    some_failed = False
    with kaiseki, ThreadPoolExecutor(2) as threads:
        feeding, messages = threads.submit(feed, kaiseki.stdin), threads.submit(kaiseki.stderr.read)
        try:
            for line in kaiseki.stdout:
                if not line.endswith(b"\n"):
                    break
                # Parsing every document would cost more than analysing it.
                error = json.loads(line).get("error") if b',"error":"' in line else None
                some_failed |= error is not None
                yield waiting.popleft(), line[:-1].decode(), error
            status = kaiseki.wait()
        finally:
            kaiseki.kill()
        feeding.result()
    # Status 1 also ends a run in which some document failed and the rest were done.
    if waiting or status != int(some_failed):
        raise RuntimeError(f"kaiseki ended with status {status}: {messages.result().decode(errors='replace').strip()}")


def main(argv: Sequence[str]) -> int:
    """Analyse JSON Lines with an id and a text into a folder of JSON Lines, and return the exit status."""
    parser = argparse.ArgumentParser(description="Run a kaiseki pipeline on Spark.")
    parser.add_argument("archive", help="the release archive for the executors' system")
    parser.add_argument("pipeline", help="a built-in pipeline, or the name of a YAML file given to --ship")
    parser.add_argument("input", help="JSON Lines files; of each line, only id and text are read")
    parser.add_argument("output", help="a new folder for the documents")
    parser.add_argument("--ship", action="append", default=[], metavar="FILE", help="a file that the pipeline needs")
    parser.add_argument("--set", action="append", default=[], metavar="STEP.KEY=VALUE")
    parser.add_argument("--partitions", type=int, help="spread the notes over this many; a .gz file is otherwise one")
    args = parser.parse_args(argv)

    spark = SparkSession.builder.appName("kaiseki").getOrCreate()
    ship(spark, args.archive, args.ship)
    # Spark would put a broken line, which may be a patient's record, in its log. With no text, it fails alone in kaiseki.
    notes = spark.read.json(args.input, schema="id string, text string", mode="PERMISSIVE")
    if args.partitions:
        notes = notes.repartition(args.partitions)
    counts = Observation()
    results = annotate(notes, args.pipeline, options=args.set)
    results = results.observe(counts, functions.count("document").alias("all"), functions.count("error").alias("failed"))
    results.select("document").write.text(args.output)
    print(f"kaiseki: {counts.get['all']} documents, of which {counts.get['failed']} failed", file=sys.stderr)
    return 1 if counts.get["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
