(** The union bound, Markov's inequality, Hoeffding's lemma and the Azuma–Hoeffding inequality. *)

From Coquelicot Require Import Coquelicot.
From Gamecert Require Import Analysis.
From Gamecert Require Export Probability Events.

Lemma exp_monotone x y : x <= y -> exp x <= exp y.
Proof. intros [less | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma bounded_indicator {A} (P : A -> Prop) : is_bounded (fun x => If P x then 1 else 0).
Proof. exists 1. intros. branches; lra. Qed.
#[export] Hint Resolve bounded_indicator : bounded.

Section Events.
  Context {A : Type} (E : expectation A).
  Implicit Types P Q : A -> Prop.

  Lemma probability_range P : 0 <= probability E P <= 1.
  Proof. apply expect_between. intros. branches; lra. Qed.

  Lemma probability_not P : probability E (fun x => ~ P x) = 1 - probability E P.
  Proof.
    unfold probability. rewrite (expect_ext E _ (fun x => 1 + -1 * If P x then 1 else 0)).
    - rewrite expect_affine by auto with bounded. ring.
    - intros. branches; tauto || lra.
  Qed.

  Lemma probability_le P Q : (forall x, P x -> Q x) -> probability E P <= probability E Q.
  Proof. intros H. apply expect_le; auto with bounded. intros x. branches; lra || firstorder. Qed.

  Lemma probability_never P : (forall x, ~ P x) -> probability E P = 0.
  Proof.
    intros H. rewrite <- (expect_const E 0). apply expect_ext. intros. now apply branch_false.
  Qed.

  Lemma probability_or P Q :
    probability E (fun x => P x \/ Q x) <= probability E P + probability E Q.
  Proof.
    unfold probability. rewrite <- expect_add by auto with bounded.
    apply expect_le; auto with bounded. intros. branches; lra || tauto.
  Qed.

  Theorem union_bound n (Q : nat -> A -> Prop) :
    probability E (fun x => exists i, (i < n)%nat /\ Q i x) <= sum n (fun i => probability E (Q i)).
  Proof.
    induction n; cbn [sum]; [rewrite probability_never; [lra | now intros x (i & I & _)]|].
    eapply Rle_trans; [|apply Rplus_le_compat_r, IHn]. eapply Rle_trans; [|apply probability_or].
    apply probability_le. intros x (i & I & H). destruct (Nat.eq_dec i n) as [->|]; auto.
    left. exists i. split; [lia | trivial].
  Qed.

  Theorem markov P f : is_bounded f -> (forall x, 0 <= f x /\ (P x -> 1 <= f x)) ->
    probability E P <= E f.
  Proof. intros F H. apply expect_le; auto with bounded. intros x. branches; now apply H. Qed.
End Events.

Lemma hoeffding_coin_right p u : 0 <= p <= 1 -> 0 <= u ->
  (1 - p) * exp (- p * u) + p * exp ((1 - p) * u) <= exp (u ^ 2 / 8).
Proof.
  intros P U. pose (d x := 1 - p + p * exp x).
  assert (D : forall x, 0 < d x) by (intros x; generalize (exp_pos x); unfold d; nra).
  assert (one : d 0 = 1) by (unfold d; rewrite exp_0; ring).
  pose (f x := p * x + x ^ 2 / 8 - ln (d x)). pose (f' x := p + x / 4 - p * exp x / d x).
  assert (H : f 0 <= f u).
  { apply (Analysis.increasing f f'); trivial. intros x [X _]. split.
    - generalize (D x). unfold f, f', d. intro. auto_derive; [lra | field; lra].
    - replace 0 with (f' 0) by (unfold f'; rewrite one, exp_0; field).
      apply (Analysis.increasing f' (fun y => (1 / 2 - p * exp y / d y) ^ 2)); trivial. intros y _.
      split; [|apply pow2_ge_0]. generalize (D y). unfold f', d. intro.
      auto_derive; [lra | field; lra]. }
  unfold f in H. rewrite one, ln_1 in H.
  apply Rle_trans with (exp (- p * u + ln (d u))); [|apply exp_monotone; lra].
  replace ((1 - p) * u) with (- p * u + u) by ring. rewrite !exp_plus, exp_ln by trivial.
  unfold d. lra.
Qed.

Lemma hoeffding_coin p u : 0 <= p <= 1 ->
  (1 - p) * exp (- p * u) + p * exp ((1 - p) * u) <= exp (u ^ 2 / 8).
Proof.
  intros P. destruct (Rle_dec 0 u); [now apply hoeffding_coin_right|].
  generalize (hoeffding_coin_right (1 - p) (- u) ltac:(lra) ltac:(lra)).
  replace (- (1 - p) * - u) with ((1 - p) * u) by ring.
  replace ((1 - (1 - p)) * - u) with (- p * u) by ring.
  replace ((- u) ^ 2) with (u ^ 2) by ring. lra.
Qed.

(** The slope of the chord of exp (s x) over [a, a + w]. *)
Definition chord s a w := (exp (s * (a + w)) - exp (s * a)) * / w.

Lemma below_chord s a w x : 0 < w -> - w <= a <= 0 -> a <= x <= a + w ->
  exp (s * x) <= exp ((s * w) ^ 2 / 8) + chord s a w * x.
Proof.
  intros W A X. generalize (hoeffding_coin (- a / w) (s * w)).
  replace (- (- a / w) * (s * w)) with (s * a) by (field; lra).
  replace ((1 - - a / w) * (s * w)) with (s * (a + w)) by (field; lra).
  intros H. eapply Rle_trans; [|apply Rplus_le_compat_r, H].
  - generalize (exp_tangent (s * a) (s * x)) (exp_tangent (s * (a + w)) (s * x)). unfold chord.
    set (l := exp (s * a)). set (r := exp (s * (a + w))). intros L R.
    apply (Rmult_le_compat_l (a + w - x)) in L; [|lra].
    apply (Rmult_le_compat_l (x - a)) in R; [|lra].
    replace (_ + _ * x) with (((a + w - x) * l + (x - a) * r) / w) by (field; lra).
    apply Rle_div_r; lra.
  - split; [apply Rdiv_le_0_compat | apply Rle_div_l]; lra.
Qed.

Theorem hoeffding_lemma {A} (E : expectation A) X a b s :
  a < b -> (forall x, a <= X x <= b) -> E X = 0 ->
  E (fun x => exp (s * X x)) <= exp (s ^ 2 * (b - a) ^ 2 / 8).
Proof.
  intros W range centred. assert (B := bounded_between X a b range).
  assert (M := expect_between E X a b range).
  apply Rle_trans with (E (fun x => exp ((s * (b - a)) ^ 2 / 8) + chord s a (b - a) * X x)).
  - apply expect_le; auto with bounded. intros x. generalize (range x). intro.
    apply below_chord; lra.
  - rewrite expect_affine, centred, Rpow_mult_distr by trivial. lra.
Qed.

(** Round t's noise X t lies in a range of width w that is known before it, and so is whether it
    counts. So the rounds may be chosen adaptively, as a bandit chooses when to pull an arm. *)
Section Azuma.
  Context {A : Type} (E : expectation A) (alike : nat -> A -> A -> Prop).
  Variables (T : nat) (X low : nat -> A -> R) (counts : nat -> A -> bool) (w : R).
  Hypotheses (W : 0 < w)
    (range : forall t x, (t < T)%nat -> - w <= low t x <= 0 /\ low t x <= X t x <= low t x + w)
    (low_known : forall t, (t < T)%nat -> known (alike t) (low t))
    (counts_known : forall r t, (r <= t < T)%nat -> known (alike t) (counts r))
    (past_known : forall r t, (r < t < T)%nat -> known (alike t) (X r))
    (fair : forall t, (t < T)%nat -> unbiased E (alike t) (X t)).

  Let capital s t x := exp (sum t (fun r => if counts r x then s * X r x - (s * w) ^ 2 / 8 else 0)).

  Lemma noise_bounded t : (t < T)%nat -> is_bounded (X t).
  Proof. intros I. exists w. intros x. generalize (range t x I). lra. Qed.

  Lemma capital_bounded s t : (t <= T)%nat -> is_bounded (capital s t).
  Proof.
    intros I. apply bounded_exp, bounded_sum. intros r R.
    generalize (noise_bounded r ltac:(lia)). auto with bounded.
  Qed.

  Lemma supermartingale s t : (t <= T)%nat -> E (capital s t) <= 1.
  Proof.
    induction t as [|t IH]; intros I.
    { unfold capital. cbn. rewrite expect_const, exp_0. lra. }
    pose (v := (s * w) ^ 2 / 8).
    pose (stake x := if counts t x then capital s t x * exp (- v) * chord s (low t x) w else 0).
    assert (C := capital_bounded s t ltac:(lia)). assert (N := noise_bounded t I).
    assert (L : is_bounded (low t)) by (exists w; intros x; generalize (range t x I); lra).
    assert (B : is_bounded stake) by (unfold stake, chord; auto 10 with bounded).
    apply Rle_trans with (E (fun x => capital s t x + stake x * X t x)).
    - apply expect_le; auto using capital_bounded with bounded. intros x.
      unfold capital at 1. cbn [sum]. rewrite exp_plus. fold (capital s t x) v. unfold stake.
      destruct (counts t x); [|rewrite exp_0; lra]. destruct (range t x I) as [R1 R2].
      assert (H := below_chord s _ w _ W R1 R2). fold v in H.
      apply (Rmult_le_compat_l (capital s t x * exp (- v))) in H;
        [|left; apply Rmult_lt_0_compat; apply exp_pos].
      assert (U : exp (- v) * exp v = 1) by (rewrite <- exp_plus, <- exp_0; f_equal; ring).
      unfold Rminus. rewrite exp_plus.
      rewrite Rmult_plus_distr_l, (Rmult_assoc _ _ (exp v)), U in H. lra.
    - rewrite expect_add, (fair t I stake), Rplus_0_r; auto with bounded arith.
      intros x y same. unfold stake, capital.
      rewrite (counts_known t t ltac:(lia) x y same), (low_known t I x y same).
      destruct (counts t y); trivial. do 3 f_equal. apply sum_ext. intros r R.
      now rewrite (counts_known r t ltac:(lia) x y same), (past_known r t ltac:(lia) x y same).
  Qed.

  Theorem azuma h epsilon : 0 < h -> 0 <= epsilon ->
    (forall x, sum T (fun t => if counts t x then 1 else 0) <= h) ->
    probability E (fun x => epsilon <= sum T (fun t => if counts t x then X t x else 0))
    <= exp (- (2 * epsilon ^ 2 / (h * w ^ 2))).
  Proof.
    intros H P few. pose (s := 4 * epsilon / (h * w ^ 2)). set (c := - _).
    assert (S : 0 <= s) by (apply Rdiv_le_0_compat; [lra | apply Rmult_lt_0_compat; nra]).
    assert (B := capital_bounded s T (le_n T)).
    apply Rle_trans with (E (fun x => exp c * capital s T x)).
    - apply markov; [auto with bounded|]. intros x. unfold capital. rewrite <- exp_plus.
      split; [left; apply exp_pos|]. intros large. rewrite <- exp_0. apply exp_monotone.
      rewrite (sum_ext T _ (fun t => s * (if counts t x then X t x else 0)
                                     - (s * w) ^ 2 / 8 * (if counts t x then 1 else 0)))
        by (intros t _; destruct (counts t x); ring).
      rewrite sum_minus, !sum_scale.
      replace c with ((s * w) ^ 2 / 8 * h - s * epsilon) by (unfold c, s; field; lra).
      generalize (few x) (pow2_ge_0 (s * w)). generalize ((s * w) ^ 2). intros. nra.
    - rewrite expect_scale by trivial. generalize (supermartingale s T (le_n T)) (exp_pos c). nra.
  Qed.
End Azuma.

Corollary azuma_two_sided {A} (E : expectation A) alike T X low counts w h epsilon : 0 < w ->
  (forall t x, (t < T)%nat -> - w <= low t x <= 0 /\ low t x <= X t x <= low t x + w) ->
  (forall t, (t < T)%nat -> known (alike t) (low t)) ->
  (forall r t, (r <= t < T)%nat -> known (alike t) (counts r : A -> bool)) ->
  (forall r t, (r < t < T)%nat -> known (alike t) (X r)) ->
  (forall t, (t < T)%nat -> unbiased E (alike t) (X t)) ->
  0 < h -> 0 <= epsilon -> (forall x, sum T (fun t => if counts t x then 1 else 0) <= h) ->
  probability E (fun x => epsilon <= Rabs (sum T (fun t => if counts t x then X t x else 0)))
  <= 2 * exp (- (2 * epsilon ^ 2 / (h * w ^ 2))).
Proof.
  intros W range L C P fair H positive few.
  replace (2 * exp _) with (exp (- (2 * epsilon ^ 2 / (h * w ^ 2))) * (1 + 1)) by ring.
  rewrite Rmult_plus_distr_l, Rmult_1_r. eapply Rle_trans; [|apply Rplus_le_compat].
  2: now apply (azuma E alike T X low counts).
  2: apply (azuma E alike T (fun t x => -1 * X t x) (fun t x => - w - low t x) counts); trivial.
  - eapply Rle_trans; [|apply probability_or]. apply probability_le. intros x.
    rewrite (sum_ext T (fun t => if counts t x then -1 * X t x else 0)
                       (fun t => -1 * if counts t x then X t x else 0)), sum_scale
      by (intros t _; destruct (counts t x); ring).
    unfold Rabs. destruct Rcase_abs; lra.
  - intros t x I. generalize (range t x I). lra.
  - intros t I x y same. now rewrite (L t I x y).
  - intros r t I x y same. now rewrite (P r t I x y).
  - intros t I stake B K. rewrite <- (fair t I (fun x => -1 * stake x)); auto with bounded.
    + apply expect_ext. intros. ring.
    + intros x y same. now rewrite (K x y).
Qed.
