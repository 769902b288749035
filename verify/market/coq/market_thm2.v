(** market.thm2: Under independent externality and for every $\alpha \in [0, 1]$, an order of
    greatest effective utility is dominant. Every equilibrium is within $n(1 - \alpha)$ of the
    optimum. For $n \ge 2$ no smaller bound holds, even for the best equilibrium. *)

From Gamecert Require Import MarketLemmas.

Definition greatest_effective (m : market) (i a : nat) : Prop :=
  (a < orders m)%nat /\ forall b, (b < orders m)%nat -> effective m i b <= effective m i a.

Definition dominant (m : market) (i a : nat) : Prop :=
  forall s, is_profile (shape m) s -> utility m i s <= utility m i (deviate s i a).

Definition dominance : Prop :=
  forall m i, (0 < orders m)%nat -> independent m -> (i < buyers m)%nat ->
    (exists a, greatest_effective m i a) /\ forall a, greatest_effective m i a -> dominant m i a.

Definition upper_bound : Prop :=
  forall m, independent m -> in_model m -> 0 <= alpha m <= 1 ->
    forall s, equilibrium m s -> within m (INR (buyers m) * (1 - alpha m)) s.

Definition tightness : Prop :=
  forall n share bound, (2 <= n)%nat -> 0 <= share <= 1 -> bound < INR n * (1 - share) ->
    exists m, buyers m = n /\ alpha m = share /\ orders m = 4%nat /\ independent m /\ in_model m /\
              (exists s, equilibrium m s) /\ forall s, equilibrium m s -> ~ within m bound s.

Definition statement : Prop := dominance /\ upper_bound /\ tightness.

Section Independent.
  Variable m : market.
  Hypothesis separate : independent m.

  Lemma created_is i s : (i < buyers m)%nat -> is_profile (shape m) s ->
    created m i s = others m i (fun j => loss m i j (choice s i) 0).
  Proof. intros. apply others_ext. intros. apply separate; auto using valid_choice. Qed.

  Lemma switching i s a : (i < buyers m)%nat -> is_profile (shape m) s -> (a < orders m)%nat ->
    utility m i (deviate s i a) - utility m i s = effective m i a - effective m i (choice s i).
  Proof.
    intros I S A. rewrite !utility_is, !created_is, (own_choice m) by auto using valid_deviate.
    replace (suffered m i (deviate s i a)) with (suffered m i s).
    - unfold effective, effective_utility. ring.
    - apply others_ext. intros j J D. rewrite (own_choice m), deviate_other by trivial.
      rewrite separate, (separate j i _ a); auto using valid_choice.
  Qed.

  Lemma equilibrium_effective s : equilibrium m s <->
    is_profile (shape m) s /\ forall i, (i < buyers m)%nat -> greatest_effective m i (choice s i).
  Proof.
    rewrite equilibrium_iff. split; intros [S H]; split; trivial.
    - intros i I. split; [now apply valid_choice|]. intros a A.
      generalize (H i a I A) (switching i s a I S A). lra.
    - intros i a I A. generalize (proj2 (H i I) a A) (switching i s a I S A). lra.
  Qed.
End Independent.

Lemma dominance_holds : dominance.
Proof.
  intros m i K separate I. split; [now apply greatest_index|]. intros a [A top] s S.
  generalize (switching m separate i s a I S A) (top _ (valid_choice m s i S I)). lra.
Qed.

Lemma upper_bound_holds : upper_bound.
Proof.
  intros m separate model share s [S top]%equilibrium_effective t T; trivial.
  rewrite !welfare_is, <- sum_const. unfold total_loss. rewrite <- !sum_minus. apply sum_le.
  intros i I. generalize (proj2 (top i I) _ (valid_choice m t i T I)).
  unfold effective, effective_utility. rewrite <- !created_is by trivial.
  generalize (created_range m i s model I S) (created_range m i t model I T). nra.
Qed.

(** The paper's instance, as the Python code builds it. *)
Section Instance.
  Variables (n : nat) (share epsilon : R).
  Hypotheses (N : (2 <= n)%nat) (A : 0 <= share <= 1) (E : 0 < epsilon <= 1).

  Let gains a := nth a (theorem2_gains (INR n) share epsilon) 0.
  Let losses a := nth a (theorem2_losses (INR n) share epsilon) 0.
  Let m := {| buyers := n; orders := 4; alpha := share; gain _ := gains; loss _ _ a _ :=
    losses a |}.
  Let harm a := if a =? 3 then 1 else 0.

  Lemma two : 2 <= INR n.
  Proof. apply (le_INR 2), N. Qed.

  Lemma harm_is i a : (i < n)%nat -> others m i (fun _ => losses a) = harm a.
  Proof.
    intros I. generalize (sum_split n (fun _ => losses a) i I) two. rewrite sum_const.
    unfold others. cbn [buyers m]. intros H T. transitivity ((INR n - 1) * losses a); [lra|].
    destruct a as [|[|[|[|[|]]]]]; cbn; field; lra.
  Qed.

  Lemma effective_is i a : (i < n)%nat -> effective m i a = gains a - share * harm a.
  Proof. intros. unfold effective, effective_utility. cbn [loss m]. now rewrite harm_is. Qed.

  Lemma uniform_welfare s a : (forall i, (i < n)%nat -> choice s i = a) ->
    welfare m s = INR n * (gains a - harm a).
  Proof.
    intros H. rewrite welfare_is, <- sum_const. unfold total_loss. rewrite <- sum_minus.
    apply sum_ext. intros i I. unfold created. cbn [loss gain m]. now rewrite harm_is, H.
  Qed.

  Lemma instance bound : bound < INR n * (1 - share - epsilon) ->
    exists m, buyers m = n /\ alpha m = share /\ orders m = 4%nat /\ independent m /\ in_model m /\
              (exists s, equilibrium m s) /\ forall s, equilibrium m s -> ~ within m bound s.
  Proof.
    intros B. assert (T := two). assert (separate : independent m) by easy.
    exists m. repeat apply conj; trivial.
    - intros i [|[|[|[|[|]]]]] _ _; cbn; lra.
    - intros i j [|[|[|[|[|]]]]] b _ _ _ _ _; cbn; try lra. left. apply Rdiv_lt_0_compat; lra.
    - intros i s I _. unfold created. cbn [loss m]. rewrite harm_is by trivial.
      unfold harm. destruct (_ =? _); lra.
    - exists (repeat 3%nat n). apply equilibrium_effective; trivial.
      split; [apply uniform_profile; auto|]. intros i I. unfold choice.
      rewrite nth_repeated by trivial.
      split; [auto|]. intros b _. rewrite !effective_is by trivial.
      destruct b as [|[|[|[|[|]]]]]; cbn; lra.
    - intros s [S top]%equilibrium_effective close; trivial.
      destruct (Req_dec share 1); [specialize (close s S); nra|].
      specialize (close (repeat 2%nat n) (uniform_profile 4 n 2 ltac:(lia))).
      rewrite (uniform_welfare _ 2), (uniform_welfare s 3) in close; [cbn in close; lra | |].
      + intros i I. destruct (top i I) as [_ best]. specialize (best 3%nat ltac:(auto)).
        rewrite !effective_is in best by trivial.
        destruct (choice s i) as [|[|[|[|[|]]]]]; trivial; cbn in best; lra.
      + apply nth_repeated.
  Qed.
End Instance.

Lemma tightness_holds : tightness.
Proof.
  intros n share bound N A B. assert (T := two n N).
  pose (room := (INR n * (1 - share) - bound) / INR n).
  assert (INR n * room = INR n * (1 - share) - bound) by (unfold room; field; lra).
  apply instance with (Rmin 1 (room / 2)); trivial; unfold Rmin; destruct (Rle_dec _ _); nra.
Qed.

Theorem proved : statement.
Proof. exact (conj dominance_holds (conj upper_bound_holds tightness_holds)). Qed.
