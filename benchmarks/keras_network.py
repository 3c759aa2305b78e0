"""The paper's network in Keras, on the splits and vectors that Stichos uses. Runs in the peers' environment."""

import json
import sys
import time

import keras
import numpy as np
from keras import layers

data = np.load(sys.argv[1])
vectors, labels = data["table"][data["rows"]], keras.utils.to_categorical(np.maximum(data["labels"], 0))
seconds = []
for seed in range(int(data["seeds"])):
    train, validation, scored = (data[f"{part}{seed}"] for part in ("train", "validation", "scored"))
    started = time.perf_counter()
    keras.utils.set_random_seed(seed)
    model = keras.Sequential(
        [
            keras.Input(vectors.shape[1:]),
            *(layers.Conv1D(100, kernel, padding="same", activation="relu") for kernel in (3, 9, 12)),
            layers.Bidirectional(layers.LSTM(50)),
            layers.Dropout(0.5),
            layers.Dense(50, activation="relu"),
            layers.Dropout(0.5),
            layers.Dense(2, activation="softmax"),
        ]
    )
    model.compile(keras.optimizers.Adam(0.001), "categorical_crossentropy", metrics=["accuracy"])
    check = (vectors[validation], labels[validation])
    history = model.fit(vectors[train], labels[train], 32, 10, validation_data=check, verbose=0).history
    model.predict(vectors[scored], 128, verbose=0)
    seconds.append(time.perf_counter() - started)
print(json.dumps({"seconds": seconds, "validation_accuracy": history["val_accuracy"][-1]}))
