"""Check the example on a real cluster of two executor processes:

spark-submit --master 'local-cluster[2,1,1024]' check.py ARCHIVE NOTES.jsonl
"""

import json
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from kaiseki_spark import annotate, main
from pyspark.sql import SparkSession

ARCHIVE, NOTES = (str(Path(argument).resolve()) for argument in sys.argv[1:3])

# It stands in for the segmenter, notes which executor it runs under, and kills the first kaiseki to start it.
SABOTEUR = """#!/bin/sh
pwd -P >>{scratch}/executors
mkdir {scratch}/killed 2>/dev/null && kill -9 $PPID
exec kaiseki-archive/*/kaiseki-segmenter
"""


class Check(unittest.TestCase):
    """The tests run in the order of their names, since the first ships the archive."""

    scratch: Path
    kaiseki: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        with tarfile.open(ARCHIVE) as archive:
            archive.extractall(cls.scratch, filter="data")
        [cls.kaiseki] = cls.scratch.glob("*/kaiseki")

    def test_1_result_is_that_of_one_run_though_a_task_fails(self) -> None:
        saboteur, output = self.scratch / "kaiseki-segmenter", self.scratch / "output"
        saboteur.write_text(SABOTEUR.format(scratch=self.scratch))
        saboteur.chmod(0o755)
        self.assertEqual(main([ARCHIVE, "full", NOTES, str(output), "--partitions=6", f"--ship={saboteur}"]), 0)

        got = sorted(line for part in output.glob("part-*") for line in part.read_bytes().splitlines())
        want = sorted(subprocess.check_output([self.kaiseki, "run", "full", NOTES]).splitlines())
        self.assertTrue(got and got == want, f"{len(got)} documents differ from the {len(want)} of one run")
        starts = (self.scratch / "executors").read_text().splitlines()
        self.assertEqual((len(starts), len(set(starts))), (7, 2), "a kaiseki for each partition and the retry, on 2 executors")
        print(f"the same {len(got)} documents as one run")

    def test_2_columns_travel_and_a_document_fails_alone(self) -> None:
        notes = (
            SparkSession.active().sql("values (1, '4E', '発熱\\nなし'), (2, '5W', null), (3, null, '')").toDF("n", "ward", "記録")
        )
        rows = annotate(notes.coalesce(1), "clinical", "記録", "n").collect()
        self.assertEqual([(r.n, r.ward, r.error is None) for r in rows], [(1, "4E", True), (2, "5W", False), (3, None, True)])
        self.assertIn('{"id":"1","text":"発熱\\nなし"', rows[0].document)

    def test_3_bad_pipeline_fails_the_job_with_the_cause(self) -> None:
        notes = SparkSession.active().sql("select '1' as id, '熱' as text")
        with self.assertRaisesRegex(Exception, 'did you mean "clinical"'):
            annotate(notes, "clinicl").collect()

    def test_4_rows_with_no_id_get_one_of_their_own(self) -> None:
        notes = SparkSession.active().range(4, numPartitions=2).selectExpr("cast(null as string) as id", "'熱' as text")
        self.assertEqual(len({json.loads(row.document)["id"] for row in annotate(notes, "segment").collect()}), 4)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
