import json
from dataclasses import asdict


def test_json(run_csnb, model_path, model):
    assert json.loads(run_csnb("clusters", model_path, "--top", 2, "--json").stdout) == {
        "threshold": model.info["threshold"],
        "threshold_source": model.info["threshold_source"],
        "classes": [
            {"label": label, "clusters": [asdict(cluster) for cluster in clusters]}
            for label, clusters in model.strongest_clusters(2).items()
        ],
    }


def test_table(run_csnb, model_path, model):
    title, _, _, *rows = run_csnb("clusters", model_path, "--top", 3).stdout.splitlines()
    assert model.info["threshold_source"] in title
    assert [row.split()[:3] for row in rows] == [
        [label, str(cluster.id), cluster.keywords[0]]
        for label, clusters in model.strongest_clusters(3).items()
        for cluster in clusters
    ]
    assert len(rows) == 9


def test_top_must_be_positive(run_csnb, model_path):
    assert "--top" in run_csnb("clusters", model_path, "--top", -1, ok=False).stderr
