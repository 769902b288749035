(** Theorem 4 and Corollary 1. *)

From Gamecert Require Import MarketLemmas BuyerHistories ZoomingRates.

Lemma finitely_many_values {A B} (l : list B) (value : B -> R) (g : A -> B) :
  (forall x, In (g x) l) -> is_bounded (fun x => value (g x)).
Proof.
  intros H. assert (exists c, forall y, In y l -> - c <= value y <= c) as [c C].
  { clear. induction l as [|y l [c C]]; [now exists 0|]. exists (Rmax c (Rabs (value y))).
    generalize (Rmax_l c (Rabs (value y))) (Rmax_r c (Rabs (value y))).
    generalize (Rmax c (Rabs (value y))).
    unfold Rabs. destruct Rcase_abs; intros top ? ? z [<- | ?%C]; lra. }
  exists c. auto.
Qed.

Theorem theorem_4_sharper_proved : theorem_4_sharper.
Proof.
  intros m T A E h d s separate model share S H. unfold welfare_regret, effective_regret.
  assert (listed := fun x t (I : (t < T)%nat) => listed_profile (orders m) (fun i =>
    bought (h i x) t)
                      (buyers m) 0 (fun i J => proj2 (H i J) x t I)).
  assert (B : forall i, (i < buyers m)%nat -> is_bounded (fun x =>
                sum T (fun t => effective m i (d i) - effective m i (bought (h i x) t)))).
  { intros i I. apply bounded_sum. intros t J. apply bounded_minus; [apply bounded_const|].
    apply (finitely_many_values (seq 0 (orders m)) (effective m i)).
    intros x. apply in_seq. generalize (proj2 (H i I) x t J). lia. }
  rewrite <- expect_sum, <- (expect_const E (_ * _)), <- expect_add by auto with bounded.
  apply expect_le; [| auto with bounded |].
  - apply bounded_sum. intros t I. apply bounded_minus; [apply bounded_const|].
    apply (finitely_many_values (profiles (shape m)) (welfare m)).
    intros x. now apply in_profiles, listed.
  - intros x. rewrite <- sum_swap, Rmult_assoc, <- sum_const, <- sum_add. apply sum_le. intros t I.
    destruct (listed x t I) as [V C].
    eapply Rle_trans; [apply (waste m separate d); trivial; intros; now apply H|].
    apply Rplus_le_compat_l, sum_le. intros i J. rewrite C by trivial. cbn. lra.
Qed.

Lemma finite_choice (P : nat -> nat -> Prop) n : (forall i, (i < n)%nat -> exists a, P i a) ->
  exists f, forall i, (i < n)%nat -> P i (f i).
Proof.
  induction n; intros H; [now exists (fun _ => O)|]. destruct IHn as [f F], (H n) as [a A]; auto.
  exists (fun i => if i =? n then a else f i). intros i I.
  destruct (Nat.eqb_spec i n) as [->|]; trivial.
  apply F. lia.
Qed.

Theorem theorem_4_proved : theorem_4.
Proof.
  split; [exact theorem_4_sharper_proved|].
  intros m k T lambda A E h s long share (K & separate & model & [d L]%finite_choice) S.
  eapply Rle_trans; [apply (theorem_4_sharper_proved m T A E h d); trivial|].
  - intros i (_ & P & C & N & _)%L. unfold best. rewrite K.
    split; [split; [apply C|] | apply (noisy_range _ _ _ _ _ _ N)]. intros b B.
    generalize (gap_nonneg k lambda _ _ b P C B). lra.
  - enough (sum (buyers m) (fun i => effective_regret T E (h i) (effective m i) (d i))
            <= INR (buyers m) * zooming_bound k T lambda) by lra.
    rewrite <- sum_const. apply sum_le. intros. apply theorem_3_proved; auto.
Qed.

(** The rates in the statement are those that the code's schedule uses. *)
Lemma same_rates k T : (2 <= T)%nat ->
  corollary_rates (INR k) (INR T) = (near_term k T / INR T, far_term k T / INR T).
Proof.
  intros [two L]%horizon_bounds. unfold corollary_rates, near_term, far_term, real_power, Rpower.
  rewrite branch_true by lra. f_equal; [|field; lra].
  replace (INR T * ln (INR T)) with (INR T * INR T * (ln (INR T) / INR T)) by (field; lra).
  rewrite sqrt_mult, sqrt_square by (try apply div_nonneg; nra). field. lra.
Qed.

Theorem corollary_1_proved : corollary_1.
Proof.
  intros m k T lambda A E h s long schedule L S. destruct (horizon_bounds T long) as [two _].
  assert (near : 0 <= near_term k T / INR T).
  { apply div_nonneg; [apply Rmult_le_pos; [apply pow2_ge_0 | apply sqrt_pos] | lra]. }
  assert (far : 0 <= far_term k T / INR T).
  { apply div_nonneg; [|lra]. apply Rmult_le_pos; [|left; apply exp_pos].
    auto using Rmult_le_pos, pow2_ge_0, pow_le, pos_INR. }
  assert (share : 0 <= 1 - alpha m <= near_term k T / INR T).
  { rewrite schedule. unfold scheduled_alpha. branches; lra. }
  eapply Rle_trans; [apply (proj2 theorem_4_proved m k T lambda); trivial; lra|].
  apply Rmult_le_compat_l, Rplus_le_compat_r; [apply pos_INR|].
  replace (near_term k T) with (INR T * (near_term k T / INR T)) by (field; lra). nra.
Qed.
