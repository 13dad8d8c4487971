"""How each transformer family hides words and where its prediction is read. One file a family."""

from engine.models.pretrained import Pretrained
from engine.models.readers.bart import BartReader
from engine.models.readers.bert import BertReader
from engine.models.readers.causal import CausalReader
from engine.models.readers.masked import MaskedReader
from engine.models.readers.xlnet import XLNetReader
from engine.models.spec import Family

_READERS = {Family.ENCODER_DECODER: BartReader, Family.PERMUTATION: XLNetReader, Family.CAUSAL: CausalReader}


def reader_for(pretrained: Pretrained) -> MaskedReader:
    reader = (
        BertReader if BertReader.fits(pretrained.model) else _READERS.get(pretrained.family, MaskedReader)
    )
    return reader(pretrained.model, pretrained.splitter.tokenizer.mask_token_id)
