"""How each transformer family hides words and where its prediction is read. One file a family."""

from engine.models.spec import Family
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.readers.bart import BartReader
from engine.models.transformer.readers.bert import BertReader
from engine.models.transformer.readers.causal import CausalReader
from engine.models.transformer.readers.masked import MaskedReader
from engine.models.transformer.readers.xlnet import XLNetReader

_READERS = {Family.ENCODER_DECODER: BartReader, Family.PERMUTATION: XLNetReader, Family.CAUSAL: CausalReader}


def reader_for(pretrained: Pretrained) -> MaskedReader:
    reader = (
        BertReader if BertReader.fits(pretrained.model) else _READERS.get(pretrained.family, MaskedReader)
    )
    return reader(pretrained.model, pretrained.splitter.tokenizer.mask_token_id)
