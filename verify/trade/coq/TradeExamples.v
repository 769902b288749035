(** The statements are not vacuous: their hypotheses can be met, and their conclusions can fail.
    Hypotheses on numbers alone, such as 0 < ε ≤ 1, are left out. *)

From Gamecert Require Import Rounds UniformDraws.

(** A learner that tosses a coin, and moves its price after the first round. *)
Definition some_learner : Prop :=
  forall Signal, exists (E : expectation bool) (l : bool -> strategy Signal),
    (forall seed h, one_price (l seed h) /\ two_prices (l seed h)) /\
    E (fun seed => fst (l seed [])) = 1 / 2.

Example learner_example : some_learner.
Proof.
  intros Signal.
  pose (p (seed : bool) (h : list Signal) := if h then if seed then 1 else 0 else 1 / 3).
  exists coin, (fun seed h => (p seed h, p seed h)). split; [|cbn; lra].
  intros [] []; unfold one_price, two_prices, in_unit; cbn; lra.
Qed.

Definition some_sequence : Prop := forall T, exists v, is_sequence T v /\ total gft 0 0 v = INR T.

Example sequence_example : some_sequence.
Proof.
  intros T. induction T as [|T (v & [<- V] & gain)]; [exists []; repeat constructor|].
  exists ((0, 1) :: v). split; [repeat constructor; trivial; cbn; lra|].
  rewrite total_first, gain, S_INR. unfold on, gft. cbn. cases; lra.
Qed.

Definition some_grid : Prop := exists Q n delta, is_grid Q n delta.

Example grid_example : some_grid.
Proof.
  exists (price 3), 2%nat, (1 / 2). unfold is_grid, price, grid_price.
  repeat apply conj; [| | intros [|[|k]] ?; try lia]; cbn; lra.
Qed.

(** For Lemma 3 and Equation 10: at T = 7, both blocks are at least as long as the grid. *)
Definition some_blocks : Prop :=
  let (K, blocks) := block_parameters 7 in
  (0 < blocks /\ forall b, b < blocks -> 2 <= K <= block_length 7 blocks b)%nat.

Example blocks_example : some_blocks.
Proof. split; [cbv; auto | intros [|[|b]] ?; cbn in *; lia]. Qed.

(** For Lemma 4 and the steps of Theorem 4. *)
Definition some_prices : Prop :=
  exists pq, two_prices pq /\ ~ forbidden pq /\ tiles 2 4 (1 / 2) (1 / 8) /\ off_grid (1 / 8) pq.

Example prices_example : some_prices.
Proof.
  exists (1 / 16, 1 / 16). repeat split; try (cbn; lra).
  - intros H%(in_map fst). cbn in H. lra.
  - intros [|k]; [cbn | rewrite S_INR; generalize (pos_INR k); cbn [fst]]; lra.
Qed.

(** No lower bound passes T. *)
Definition lower_bounds_can_fail : Prop :=
  forall T, ~ minimax_at_least full two_prices gft 2 T (INR T + 1).

Example lower_example : lower_bounds_can_fail.
Proof.
  intros T H. destruct (H unit (surely tt) (fun _ _ => (0, 0))) with (below := INR T)
    as (v & p & V & _ & regret); [unfold two_prices; cbn; intros; lra | lra |].
  cbn [expect surely] in regret. generalize (total_between _ _ _ p p gft_value V)
    (earned_between full _ (fun _ => (0, 0)) _ _ gft_value V). lra.
Qed.

(** The mean in an upper bound is unique, so it cannot be chosen to suit. *)
Definition means_are_unique : Prop :=
  (forall T f a b, many T uniform f a -> many T uniform f b -> a = b) /\
  (forall K blocks f a b, block_draws K blocks f a -> block_draws K blocks f b -> a = b).

Example unique_example : means_are_unique.
Proof.
  assert (unique : forall W (P : draws W), is_monotone P -> forall f a b, P f a -> P f b -> a = b).
  { intros W P H f a b A B. apply Rle_antisym; apply (H f f); auto using Rle_refl. }
  assert (U := fun n => many_monotone uniform 0 n uniform_monotone).
  split; intros until f; apply unique; trivial. apply both_monotone; trivial.
  apply (many_monotone _ (fun _ => 0, fun _ => (0, 0))), both_monotone; trivial.
  apply (many_monotone _ (0, 0)), both_monotone; apply uniform_monotone.
Qed.
