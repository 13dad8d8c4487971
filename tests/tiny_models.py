"""The real transformers classes and tokenizers, with tiny random weights."""

import json
import string

import torch
import transformers as hf

WORDS = "the cat dog sat ran on mat a did didn she he we tea big red old saw fox hen".split()  # noqa: SIM905
LETTERS = string.ascii_letters + string.digits + string.punctuation
KINDS = (
    "bert",
    "distilbert",
    "roberta",
    "xlm-roberta",
    "modernbert",
    "electra",
    "xlm",
    "bart",
    "xlnet",
    "gpt2",
    "gpt_neox",
)
SIZE = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 48}
WINDOW = 96


def wordpiece(folder):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS, *(f"##{c}" for c in LETTERS)]
    return hf.BertTokenizer(
        {token: at for at, token in enumerate(dict.fromkeys(tokens))}, do_lower_case=False
    )


def _merges(words, split=list):
    """The merges that build each word from the left, longer stems first."""
    steps = (("".join(parts[:at]), parts[at]) for parts in map(split, words) for at in range(1, len(parts)))
    return sorted(dict.fromkeys(steps), key=lambda step: (not step[0].startswith("Ġ"), -len(step[0])))


def byte_level(folder, tokenizer=hf.RobertaTokenizer):
    from tokenizers.pre_tokenizers import ByteLevel

    merges = _merges(["Ġ" + word for word in WORDS] + ["'t"])
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<|endoftext|>"]
    tokens = dict.fromkeys([*specials, *sorted(ByteLevel.alphabet()), *("".join(merge) for merge in merges)])
    return tokenizer(vocab={token: at for at, token in enumerate(tokens)}, merges=merges)


def unigram(tokenizer, specials):
    pieces = [*((token, 0.0) for token in specials), *((f"▁{word}", -2.0) for word in WORDS)]
    return tokenizer(vocab=[*pieces, *((letter, -5.0) for letter in "▁" + LETTERS)])


def moses(folder):
    merges = _merges(WORDS, lambda word: [*word[:-1], word[-1] + "</w>"])
    specials = ["<s>", "</s>", "<pad>", "<unk>", *(f"<special{number}>" for number in range(10))]
    tokens = dict.fromkeys([*specials, *LETTERS, *(c + "</w>" for c in LETTERS), *map("".join, merges)])
    (folder / "vocab.json").write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    (folder / "merges.txt").write_text("".join(f"{first} {second} 1\n" for first, second in merges))
    return hf.XLMTokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))


def _parts(kind, folder):
    positions = {"max_position_embeddings": WINDOW}
    if kind in ("bert", "electra", "albert"):
        return wordpiece(folder), hf.AutoModelForMaskedLM, SIZE | positions
    if kind == "distilbert":
        return (
            wordpiece(folder),
            hf.AutoModelForMaskedLM,
            {"dim": 32, "n_layers": 3, "n_heads": 4, "hidden_dim": 48},
        )
    if kind == "roberta":
        return byte_level(folder), hf.AutoModelForMaskedLM, SIZE | positions
    if kind == "xlm-roberta":
        specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        return unigram(hf.XLMRobertaTokenizer, specials), hf.AutoModelForMaskedLM, SIZE | positions
    if kind == "modernbert":
        ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
        return byte_level(folder), hf.AutoModelForMaskedLM, SIZE | ids
    if kind == "xlm":
        return moses(folder), hf.AutoModelForMaskedLM, {"emb_dim": 32, "n_layers": 3, "n_heads": 4}
    if kind == "bart":
        sides = {"layers": 2, "attention_heads": 4, "ffn_dim": 48}
        sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sides.items()}
        return byte_level(folder), hf.AutoModelForSeq2SeqLM, sizes | {"d_model": 32}
    if kind == "xlnet":
        specials = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>"]
        sizes = {"d_model": 32, "n_layer": 3, "n_head": 4, "d_inner": 48}
        return unigram(hf.XLNetTokenizer, specials), hf.AutoModelForCausalLM, sizes
    sizes = {"n_embd": 32, "n_layer": 3, "n_head": 4} if kind == "gpt2" else SIZE
    return byte_level(folder, hf.GPT2Tokenizer), hf.AutoModelForCausalLM, sizes


def save_tiny_model(kind, folder, seed=0, tokenizer=None, **settings):
    """Returns the folder, which `--model` takes. Every weight is random, biases and norms too."""
    folder.mkdir(parents=True, exist_ok=True)
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    usual, loader, sizes = _parts(kind, folder)
    tokenizer = tokenizer or usual
    torch.manual_seed(seed)
    model = loader.from_config(hf.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes | settings))
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.15 * torch.randn_like(weight)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
