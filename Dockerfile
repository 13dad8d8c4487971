# A classroom with its models inside. docs/hosting.md says how to build and run it.
FROM python:3.11-slim

RUN useradd --create-home cpmi && install --directory --owner cpmi /app /data
USER cpmi
WORKDIR /app
ENV PATH=/app/.venv/bin:$PATH HF_HOME=/app/models PIP_NO_CACHE_DIR=1

ARG TORCH_INDEX
COPY requirements.txt .
RUN python -m venv .venv \
    && pip install "$(grep ^torch== requirements.txt)" ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} \
    && pip install --requirement requirements.txt

ARG EXTRAS=print
COPY --chown=cpmi . .
RUN pip install --requirement requirements.txt --editable ".[$EXTRAS]" && python -m tools.compile_decoders

# Scoring a sentence downloads a model, and stops the build if that model does not work.
ARG MODELS="distilbert mbert"
RUN for model in $MODELS; do cpmi parse "This model works." --language en --model "$model" || exit; done

ENV MODELS=$MODELS HF_HUB_OFFLINE=1 CPMI_CACHE=/data
VOLUME /data
EXPOSE 8501
ENTRYPOINT ["sh", "-c", "exec cpmi --host 0.0.0.0 --no-browser $(printf ' --model %s' $MODELS) \"$@\"", "cpmi"]
