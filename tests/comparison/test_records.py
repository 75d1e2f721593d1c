import json
import pickle
from copy import deepcopy

import csnb


def test_results_read_by_name_or_by_key_and_are_what_the_file_holds(news, tmp_path):
    found = csnb.compare(*news, systems=["svm"], runs=2, output=tmp_path)
    saved = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert found.systems["svm"].macro_f1.mean == found.systems["svm"]["macro_f1"]["mean"]
    assert saved == found.results == json.loads(json.dumps(found.results))
    for copy in (pickle.loads(pickle.dumps(found)), deepcopy(found)):
        assert (copy.results, copy.answer) == (saved, found.answer)
    assert (
        " ".join(saved)
        == "protocol labels runs train_texts test_texts repeats_dropped settings systems notes"
    )
    assert " ".join(sorted(saved["systems"]["svm"])) == (
        "accuracy calibration_error characters_per_second classes confusion description difference macro_f1 "
        "macro_precision macro_recall model_bytes training_seconds tuned tuning_seconds"
    )
