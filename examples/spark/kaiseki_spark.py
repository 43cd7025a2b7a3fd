"""Run a kaiseki pipeline over a Spark DataFrame.

Call ship() once and then annotate(), or give this file to spark-submit. docs/scaling.md shows both.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path

from pyspark import SparkFiles, TaskContext
from pyspark.sql import DataFrame, Observation, Row, SparkSession, functions
from pyspark.sql.types import StringType, StructField, StructType

ARCHIVE_FOLDER = "kaiseki-archive"


def ship(spark: SparkSession, archive: str, files: Iterable[str] = ()) -> None:
    """Send every executor a release archive, and any pipeline, model, dictionary or plugin of your own."""
    # With a folder to unpack into, Spark reads the path as a URI.
    spark.sparkContext.addArchive(f"{archive if '://' in archive else Path(archive).resolve().as_uri()}#{ARCHIVE_FOLDER}")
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
    settings = {key: value for key, _, value in (option.partition("=") for option in options)}

    def partition(number: int, rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
        shipped, task = Path(SparkFiles.getRootDirectory()).resolve(), TaskContext.get()
        [release] = (shipped / ARCHIVE_FOLDER).glob("kaiseki-*")
        sys.path.insert(0, str(release / "python"))
        import kaiseki

        os.chdir(shipped)
        os.environ["GOMAXPROCS"] = str(cores := task.cpus() if task else 1)
        rows, inputs = tee(rows)
        documents = (
            {"id": f"row-{number}-{i}" if row[id_column] is None else str(row[id_column]), "text": row[text_column]}
            for i, row in enumerate(inputs, 1)
        )
        with kaiseki.load(pipeline, set=settings, workers=cores, plugin_path=[shipped], program=release / "kaiseki") as nlp:
            for document, row in zip(nlp.pipe_json(documents), rows):
                # Parsing every document would cost more than analysing it.
                yield *row, document, json.loads(document).get("error") if ',"error":"' in document else None

    schema = StructType([*notes.schema.fields, *(StructField(name, StringType()) for name in added)])
    return notes.sparkSession.createDataFrame(notes.rdd.mapPartitionsWithIndex(partition), schema)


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
