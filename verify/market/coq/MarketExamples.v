(** The statements' hypotheses can be met, and any law of the noise gives Section 5's setting. In
    Sections 4 and 6, the instances that Theorems 1, 2 and 7 assert are the examples. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Import CleanEvent ZoomingLearner.

(** The first T draws are independent, and have the law L. *)
Fixpoint independent_draws {D} (L : expectation D) (unused : D) T : expectation (nat -> D) :=
  match T with
  | O => surely (fun _ => unused)
  | S T => bind (independent_draws L unused T) (fun x =>
           bind L (fun c => surely (fun r => if r =? T then c else x r)))
  end.

Lemma fresh_draw {D} (L : expectation D) unused T t (f : (nat -> D) -> D -> R) : (t < T)%nat ->
  (forall c, known (fun x y => forall r, (r < t)%nat -> x r = y r) (fun x => f x c)) ->
  (forall x, L (f x) = 0) -> independent_draws L unused T (fun x => f x (x t)) = 0.
Proof.
  intros I K centred.
  assert (later : forall T x c e, (t <= T)%nat -> f (fun r => if r =? T then c else x r) e = f x e).
  { intros T' x c e J. apply K. intros r R. destruct (Nat.eqb_spec r T'); [lia | easy]. }
  induction I as [|T I IH]; cbn.
  - rewrite <- (expect_const (independent_draws L unused t) 0). apply expect_ext. intros x.
    rewrite <- (centred x). apply expect_ext. intros c. now rewrite later, Nat.eqb_refl.
  - rewrite <- IH. apply expect_ext. intros x. rewrite <- (expect_const L (f x (x t))).
    apply expect_ext.
    intros c. rewrite later by lia. destruct (Nat.eqb_spec t T); [lia | easy].
Qed.

(** Order a pays [sample a c] on the draw c. *)
Theorem any_noise k T lambda {D} (L : expectation D) unused sample price u d :
  (1 <= k)%nat -> 0 < lambda -> close k lambda u d ->
  (forall a, (a < 2 ^ k)%nat ->
     0 <= price a <= 1 /\ (forall c, -1 <= sample a c + price a <= 1) /\ L (sample a) = u a) ->
  learns k T lambda (independent_draws L unused T)
         (fun x => play k T lambda 0 [] (fun t _ _ a => sample a (x t))) u d.
Proof.
  intros K P C H. assert (starts : forall a, In a [O] -> (a < 2 ^ k)%nat).
  { intros a [<-|[]]. generalize (Nat.pow_nonzero 2 k). lia. }
  set (h := fun x : nat -> D => _). do 3 (split; trivial).
  split; [exists price | intros x; eexists; now apply play_zooms].
  assert (range : forall a, (a < 2 ^ k)%nat -> forall c, -1 - price a <= sample a c <= 1 - price a).
  { intros a (_ & R & _)%H c. generalize (R c). lra. }
  split.
  { intros a A. generalize (expect_between L _ _ _ (range a A)). destruct (H a A) as (? & _ & ->).
    lra. }
  intros t I. split; [intros x; split; [|apply H]; now apply play_valid|]. intros stake _ known.
  apply (fresh_draw L unused T t (fun x c =>
    stake x * (sample (bought (h x) t) c - u (bought (h x) t))) I).
  - intros c x y same. assert (B : forall r, (r <= t)%nat -> bought (h x) r = bought (h y) r).
    { intros r R. apply (f_equal (pick k T lambda [] r)), no_foresight. intros.
      now rewrite same by lia. }
    rewrite B, (known x y); trivial. split; trivial. intros r R.
    change (sample (bought (h x) r) (x r) = sample (bought (h y) r) (y r)).
    now rewrite B, same by lia.
  - intros x. assert (A : (bought (h x) t < 2 ^ k)%nat) by now apply play_valid.
    assert (B := bounded_between _ _ _ (range _ A)). destruct (H _ A) as (_ & _ & M).
    rewrite expect_scale, expect_minus, expect_const, M by auto with bounded. ring.
Qed.

(** At every size and α, with rewards that are never their means. *)
Definition all_can_learn : Prop := forall n k T share, (1 <= k)%nat ->
  exists m (E : expectation (nat -> bool)) h, is_market n k share m /\ all_learn k T 1 E h m /\
    forall i x t, reward (h i x) t <> effective m i (bought (h i x) t).

Theorem learning_example : all_can_learn.
Proof.
  intros n k T share K.
  pose (m := {| buyers := n; orders := 2 ^ k; alpha := share; gain _ a := - distance k a 0;
    loss _ _ _ _ := 0 |}).
  pose (sample i a (heads : bool) := effective m i a + if heads then 1 else -1).
  assert (none : forall i, others m i (fun _ => 0) = 0).
  { intros. unfold others. rewrite sum_zero; [ring|]. intros.
    now destruct (_ =? _). }
  assert (U : forall i a, effective m i a = - distance k a 0).
  { intros. unfold effective, effective_utility. cbn [loss gain m]. rewrite none. ring. }
  assert (zero : distance k 0 0 = 0) by (unfold distance; rewrite hamming_self; cbn; lra).
  assert (model : in_model m).
  { repeat apply conj; [cbn; intros; lra | | now right |].
    - intros i a _ _. generalize (distance_range k a 0). cbn. lra.
    - intros i s I _. unfold created. cbn [loss m]. rewrite none. lra. }
  exists m, (independent_draws coin true T),
    (fun i x => play k T 1 0 [] (fun t _ _ a => sample i a (x t))).
  split; [easy|].
  split; [|intros i x t; cbn [reward bought play]; unfold sample at 1; destruct (x t); lra].
  do 3 (split; [easy|]). intros i _. exists O.
  apply (any_noise k T 1 coin true (sample i) (fun a => distance k a 0)); [trivial | lra | |].
  - split; [generalize (Nat.pow_nonzero 2 k); lia|]. intros a _. rewrite !U.
    generalize (div_nonneg 1 _ Rle_0_1 (lt_0_INR k K)). unfold is_close. lra.
  - intros a _. split; [apply distance_range|]. unfold sample. rewrite U.
    split; [intros [|] | cbn]; lra.
Qed.

(** By Lemma 1, some history of that example is clean. *)
Definition some_run_is_clean : Prop := forall k T, (1 <= k)%nat -> (2 <= T)%nat ->
  exists h active u d, zooming_run k T 1 h active u d /\ clean k T h u.

Theorem clean_example : some_run_is_clean.
Proof.
  intros k T K long.
  destruct (learning_example 1%nat k T 0 K) as (m & E & h & [one _] & (_ & _ & _ & L) & _).
  destruct (L O) as (d & _ & P & C & N & Z); [lia|].
  destruct (classic (exists x, clean k T (h O x) (effective m 0))) as [[x good] | never].
  - destruct (Z x) as [active ?]. exists (h O x), active, (effective m 0), d.
    assert (U := proj1 (noisy_range _ _ _ _ _ _ N)). assert (1 <= 2) by lra. unfold zooming_run.
    auto 9.
  - generalize (lemma_1_buyer_proved _ _ _ _ _ _ long N). rewrite probability_never by eauto.
    destruct (horizon_bounds T long) as [two _].
    assert (/ INR T ^ 3 <= / 2 ^ 3) by (apply Rinv_le_contravar; [|apply pow_incr]; lra). lra.
Qed.

(** Two words of weight 4 and length 8 that share no one. They meet both forms of Lemma 3. *)
Definition some_packing : Prop := exists code, tally (2 ^ 8) code = 2%nat /\
  shell_packing 8 4 0 code /\
  (forall a, code a = true -> hamming 8 a 0 = 4%nat) /\
  forall a b, (a < b)%nat -> code a = true -> code b = true -> hamming 8 a b = 8%nat.

Theorem packing_example : some_packing.
Proof.
  pose (code a := orb (a =? 15) (a =? 240)). exists code. split; [reflexivity|].
  assert (words : forall a, code a = true -> a = 15%nat \/ a = 240%nat)
    by (intros a [?%Nat.eqb_eq | ?%Nat.eqb_eq]%Bool.orb_prop; auto).
  assert (weight : forall a, code a = true -> hamming 8 a 0 = 4%nat) by now intros a [-> |
    ->]%words.
  assert (apart : forall a b, (a < b)%nat -> code a = true -> code b = true ->
    hamming 8 a b = 8%nat)
    by (intros a b I [-> | ->]%words [-> | ->]%words; trivial; lia).
  split; [split | auto]; [intros a _ A; rewrite weight | intros a b [I _] A B; rewrite apart];
    trivial; lia.
Qed.
