"""A frozen transformer: a text's vector is the mean of its last layer. Only this file imports torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from csnb.aliases import FloatArray
from csnb.errors import CsnbError, needs_extra
from csnb.training.teacher.folders import first_line

with needs_extra("teacher"):
    import torch
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading reports each layer that was only for pretraining."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


class Transformer:
    def __init__(self, folder: Path, most_tokens: int, workers: int) -> None:
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            with _quietly():
                self._tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
                model, report = AutoModel.from_pretrained(
                    folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
                )
        except Exception as error:  # each library below has errors of its own
            raise CsnbError(f"The teacher in {folder} cannot be loaded: {first_line(error)}.") from error
        # Loading makes up what is missing: random weights, or an empty vocabulary.
        lacks_weights = any("pooler" not in name for name in report["missing_keys"])
        if lacks_weights or len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise CsnbError(
                f"The teacher in {folder} lacks {'some weights' if lacks_weights else 'its tokenizer'}. "
                "Copy all of the model's files."
            )
        if model.config.is_encoder_decoder or self._tokenizer.pad_token is None:
            raise CsnbError(f"The teacher in {folder} is not a text encoder. Choose a model like BERT.")
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self._model = model.to(self._device).eval()
        self._most_tokens, self._workers = min(most_tokens, self._tokenizer.model_max_length), workers

    def __call__(self, texts: list[str]) -> FloatArray:
        tokens = self._tokenizer(
            texts, truncation=True, max_length=self._most_tokens, padding=True, return_tensors="pt"
        ).to(self._device)
        threads = torch.get_num_threads()
        torch.set_num_threads(self._workers)
        try:
            with torch.inference_mode():
                states = self._model(**tokens).last_hidden_state
                is_text = tokens["attention_mask"][..., None]
                return ((states * is_text).sum(1) / is_text.sum(1).clamp(min=1)).cpu().numpy()
        finally:
            torch.set_num_threads(threads)
