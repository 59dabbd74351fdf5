"""The lessons' arithmetic: the textbook's answers, and Keras's own on seeded random inputs."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from keras import layers

from core.lessons import descent, head, last_run, pixels, sharing, sliding, textbook, x_or_o
from core.lessons.activations import ACTIVATIONS, relu, share_of_zeros
from core.media import painting
from core.models.card import Epoch
from core.models.head import softmax

randoms = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def close(ours, theirs, tolerance=1e-4):
    assert np.shape(ours) == np.shape(theirs)
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def as_batch(grid):
    return grid[None, :, :, None].astype(np.float32)


def with_weights(layer, inputs, *weights):
    layer.build(inputs.shape)
    layer.set_weights(weights)
    return layer(inputs)


def test_textbook_convolution():
    output = sliding.convolve(textbook.COUNTING, sliding.VERTICAL_EDGES)
    assert output.shape == (2, 2)
    assert output[0, 0] == 8


def test_textbook_sizes():
    assert [sliding.output_size(*case) for case in textbook.SLIDES] == [5, 3, 7]


def test_textbook_weights():
    assert [wiring.weights(*textbook.SHARING) for wiring in sharing.WIRINGS] == [3_145_728, 76_800, 75]


def test_textbook_relu():
    assert relu(textbook.MIXED_SIGNS).tolist() == [[2, 0, 4], [0, 0, 5], [3, 0, 0]]
    assert share_of_zeros(relu(textbook.MIXED_SIGNS)) == 5 / 9


def test_textbook_global_maximum():
    assert sliding.global_max(textbook.SMALL_MAP) == 0.9


@given(randoms, st.integers(5, 11), st.integers(1, 5), st.integers(1, 4), st.integers(0, 2))
def test_convolution_is_conv2d(random, size, width, stride, padding):
    grid, kernel, bias = random.normal(size=(size, size)), random.normal(size=(width, width)), random.normal(size=1)
    inputs = layers.ZeroPadding2D(padding)(as_batch(grid))
    theirs = with_weights(layers.Conv2D(1, width, stride), inputs, kernel[..., None, None], bias)[0, :, :, 0]
    close(sliding.convolve(grid, kernel, bias[0], stride, padding), theirs)
    assert sliding.output_size(size, width, stride, padding) == len(theirs)
    reached = (len(theirs) - 1) * stride + width
    assert sliding.unreached(size, width, stride, padding) == inputs.shape[1] - reached


@given(randoms, st.integers(3, 9), st.integers(2, 3), st.integers(1, 3))
def test_pooling_is_max_pooling(random, size, window, stride):
    grid = random.normal(size=(size, size))
    close(sliding.max_pool(grid, window, stride), layers.MaxPooling2D(window, stride)(as_batch(grid))[0, :, :, 0])
    close(sliding.global_max(grid), layers.GlobalMaxPooling2D()(as_batch(grid))[0, 0])


@given(st.integers(8, 14), st.sampled_from([3, 5, 7]))
def test_weight_counts_are_those_of_keras_layers(side, field):
    def count(layer, *shape):
        layer.build((None, *shape))
        return layer.count_params()

    # Keras has no local layer any more: it is a dense neuron for each place, on that place's own field.
    local = layers.EinsumDense("bpf,pf->bp", (side**2,))
    assert [wiring.weights(side, field) for wiring in sharing.WIRINGS] == [
        count(layers.Dense(side**2, use_bias=False), side**2 * 3),
        count(local, side**2, field**2 * 3),
        count(layers.Conv2D(1, field, padding="same", use_bias=False), side, side, 3),
    ]


def test_only_shared_wires_use_a_weight_twice():
    used = [[weight for neuron in range(8) for _, weight in wiring.wires(neuron, 8, 3)] for wiring in sharing.WIRINGS]
    assert [(len(weights), len(set(weights))) for weights in used] == [(64, 64), (22, 22), (22, 3)]


@pytest.mark.parametrize("name", ACTIVATIONS)
@given(random=randoms)
def test_activations_and_their_slopes_are_those_of_keras(name, random):
    ours, theirs = ACTIVATIONS[name], keras.activations.get(name.lower())
    x = tf.Variable(np.append(random.normal(0, 3, 20), 0))
    with tf.GradientTape(persistent=True) as tape:
        y, deep = theirs(x), x
        for _ in range(4):  # each layer's bias brings its input back to x
            deep = theirs(deep + tf.stop_gradient(x - deep))
    close(ours.value(x.numpy()), y)
    close(ours.slope(x.numpy()), tape.gradient(y, x))
    close(ours.signal_left(x.numpy()[0], 4)[-1], tape.gradient(deep, x)[0])


@given(randoms)
def test_x_or_o_is_a_keras_network(random):
    drawing = random.choice([-1.0, 1.0], (9, 9))
    network = keras.Sequential(
        [
            keras.Input((9, 9, 1)),
            layers.Conv2D(3, 3, activation="relu", use_bias=False),
            layers.MaxPooling2D(padding="same"),
            layers.MaxPooling2D(),
            layers.Permute((3, 1, 2)),
            layers.Flatten(),
            layers.Dense(2, "softmax"),
        ]
    )
    network.set_weights([np.stack(x_or_o.FILTERS, axis=-1)[:, :, None] / 9, *x_or_o.vote()])
    close(x_or_o.read(drawing).shares, network(as_batch(drawing))[0])


@pytest.mark.parametrize(("index", "letter"), list(enumerate(x_or_o.LETTERS)))
def test_shifted_and_wobbly_letters_still_win(index, letter):
    for down, across in np.ndindex(3, 3):
        assert x_or_o.read(np.roll(x_or_o.neat(letter), (down - 1, across - 1), (0, 1))).shares[index] > 0.9
    assert x_or_o.read(x_or_o.shifted(letter)).shares[index] > 0.9
    unseen = np.random.default_rng(99)
    assert np.mean([x_or_o.read(x_or_o.wobbly(letter, unseen)).shares.argmax() == index for _ in range(200)]) >= 0.97


@given(randoms, st.integers(2, 6), st.floats(0.05, 0.8))
def test_the_head_is_made_of_keras_layers(random, count, rate):
    batch, kernel, bias = (random.normal(1, 2, shape).astype(np.float32) for shape in ((count, 4), (4, 5), 5))
    close(head.batch_normalise(batch), layers.BatchNormalization()(batch, training=True), 1e-3)
    scores = head.dense(batch, kernel, bias)
    close(scores, with_weights(layers.Dense(5), batch, kernel, bias))
    dropped = layers.Dropout(rate, seed=0)(scores, training=True).numpy()
    close(head.dropout(scores, dropped != 0, rate), dropped)
    close(softmax(scores), layers.Softmax()(scores))
    theirs = keras.losses.sparse_categorical_crossentropy(np.array([2]), scores[:1], from_logits=True)[0]
    close(head.cross_entropy(softmax(scores[0].astype(float)), 2), theirs)


def test_dropout_silences_its_share():
    assert head.survivors((100, 100), 0.45, seed=1).mean() == pytest.approx(0.55, abs=0.02)


@given(randoms, st.booleans(), st.sampled_from([0.01, 0.1, 0.3, 1.0]), st.sampled_from([0, 0.01, 1.0]))
def test_learning_is_adamax_on_a_dense_layer_with_l2(random, wavy, rate, l2):
    fit = descent.wavy_line(12, seed=0) if wavy else descent.straight_line()
    columns = fit.basis(fit.x).astype(np.float32)
    start = random.uniform(-3, 3, columns.shape[1])
    layer = layers.Dense(1, use_bias=False, kernel_regularizer=keras.regularizers.L2(l2))
    with_weights(layer, columns, start[:, None])
    optimiser = keras.optimizers.Adamax(rate)
    for weights in fit.learn(start, rate, l2, 8):
        close(weights, layer.kernel.numpy()[:, 0], 1e-3)
        with tf.GradientTape() as tape:
            loss = keras.losses.MeanSquaredError()(fit.y[:, None], layer(columns)) + sum(layer.losses)
        close(fit.loss(weights, l2), loss, 1e-3)
        optimiser.apply(tape.gradient(loss, layer.trainable_weights), layer.trainable_weights)


def test_the_surface_is_lowest_where_the_walk_ends():
    fit, side = descent.straight_line(), 121
    down, across = np.unravel_index(fit.surface(0.3, side).argmin(), (side, side))
    lowest = descent.REACH * np.array([2 * across / (side - 1) - 1, 1 - 2 * down / (side - 1)])
    close(fit.learn(np.array([2.0, 2.0]), 0.3, 0.3, 300)[-1], lowest, 0.05)


@given(randoms, st.integers(1, 8))
def test_early_stopping_is_that_of_keras(random, patience):
    losses = np.cumsum(random.normal(-0.1, 1, 25))
    model, callback = keras.Sequential(), keras.callbacks.EarlyStopping(mode="min", patience=patience)
    model.stop_training = False
    callback.set_model(model)
    callback.on_train_begin()
    for epoch, loss in enumerate(losses):
        callback.on_epoch_end(epoch, {"val_loss": loss})
        if model.stop_training:
            break
    assert descent.early_stop(losses, patience) == (callback.best_epoch, epoch)


@pytest.mark.parametrize(
    ("losses", "said"),
    [([0.9, 0.5, 0.7], "epoch 2 is the one"), ([0.9, 0.5], "very end, in epoch 2"), ([None], "no validation photos")],
)
def test_a_run_is_read_from_its_own_curves(losses, said):
    history = [Epoch(n, 10, 0.1, 1, 1, loss, loss, is_best=n <= 2) for n, loss in enumerate(losses, 1)]
    assert said in last_run.reading_of(history)


def test_learning_by_heart_is_pointed_out():
    said = [last_run.by_heart([Epoch(1, 10, 0.1, 1, 0.9, 1, new, True)]) for new in (0.2, 0.8, None)]
    assert "right on 90% of them, but on 20%" in said[0]
    assert said[1:] == ["", ""]


def test_a_patch_stays_inside_the_picture_and_finds_its_detail():
    picture = np.zeros((40, 40))
    assert [pixels.corner(picture, spot, 6) for spot in ((0, 0), (1, 1), (-9, 0.5))] == [(0, 0), (34, 34), (0, 17)]
    picture[12:14, 25:27] = 255
    assert pixels.patch(picture, pixels.corner(picture, None, 6), 6).max() == 255


def test_a_silent_map_and_a_dead_filter_can_be_drawn():
    assert (painting.glowing(np.zeros((3, 3))) == painting.ZERO).all()
    assert (painting.filter_strip(np.zeros((5, 5, 3, 4))) == np.full((5, 20, 3), 127.5)).all()
