(** Lemmas on expectations, and ways to build them. *)

From Coq Require Import FunctionalExtensionality.
From Gamecert Require Export Sums Expectations.

Section Bounded.
  Context {A : Type}.
  Implicit Types f g : A -> R.

  Lemma bounded_between f a b : (forall x, a <= f x <= b) -> is_bounded f.
  Proof.
    intros H. exists (Rmax (- a) b). intros x. generalize (H x) (Rmax_l (- a) b) (Rmax_r (- a) b).
    lra.
  Qed.

  Lemma bounded_const c : is_bounded (fun _ : A => c).
  Proof. apply (bounded_between _ c c). intros. lra. Qed.

  Lemma bounded_add f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x + g x).
  Proof. intros [c F] [d G]. exists (c + d). intros x. generalize (F x) (G x). lra. Qed.

  Lemma bounded_minus f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x - g x).
  Proof. intros [c F] [d G]. exists (c + d). intros x. generalize (F x) (G x). lra. Qed.

  Lemma bounded_mult f g : is_bounded f -> is_bounded g -> is_bounded (fun x => f x * g x).
  Proof. intros [c F] [d G]. exists (c * d). intros x. generalize (F x) (G x). nra. Qed.

  Lemma bounded_exp f : is_bounded f -> is_bounded (fun x => exp (f x)).
  Proof.
    intros [c F]. apply (bounded_between _ 0 (exp (c + 1))). intros x.
    split; left; [apply exp_pos | apply exp_increasing]. generalize (F x). lra.
  Qed.

  Lemma bounded_if (test : A -> bool) f g :
    is_bounded f -> is_bounded g -> is_bounded (fun x => if test x then f x else g x).
  Proof.
    intros [c F] [d G]. exists (c + d). intros x. generalize (F x) (G x). destruct (test x); lra.
  Qed.

  Lemma bounded_sum n (f : nat -> A -> R) :
    (forall i, (i < n)%nat -> is_bounded (f i)) -> is_bounded (fun x => sum n (fun i => f i x)).
  Proof. induction n; intros H; cbn; [apply bounded_const | apply bounded_add; auto]. Qed.

  Lemma bounded_after {B} f (h : B -> A) : is_bounded f -> is_bounded (fun y => f (h y)).
  Proof. intros [c F]. now exists c. Qed.
End Bounded.

(** [auto with bounded] shows that a function built from bounded ones is bounded. *)
Create HintDb bounded.
#[export] Hint Resolve bounded_const bounded_add bounded_minus bounded_mult bounded_exp bounded_if
  bounded_sum : bounded.

Section Expect.
  Context {A : Type} (E : expectation A).
  Implicit Types f g : A -> R.

  Lemma expect_ext f g : (forall x, f x = g x) -> E f = E g.
  Proof. intros H. f_equal. now apply functional_extensionality. Qed.

  Lemma expect_minus f g : is_bounded f -> is_bounded g -> E (fun x => f x - g x) = E f - E g.
  Proof.
    intros F G. rewrite (expect_ext _ (fun x => f x + -1 * g x)) by (intros; ring).
    rewrite expect_add, expect_scale by auto with bounded. ring.
  Qed.

  Lemma expect_le f g : is_bounded f -> is_bounded g -> (forall x, f x <= g x) -> E f <= E g.
  Proof.
    intros F G H. enough (0 <= E g - E f) by lra. rewrite <- expect_minus by trivial.
    apply expect_nonneg; [auto with bounded|]. intros x. generalize (H x). lra.
  Qed.

  Lemma expect_between f a b : (forall x, a <= f x <= b) -> a <= E f <= b.
  Proof.
    intros H. assert (F := bounded_between f a b H).
    split; [rewrite <- (expect_const E a) | rewrite <- (expect_const E b)];
      apply expect_le; auto with bounded; apply H.
  Qed.

  Lemma expect_affine f a b : is_bounded f -> E (fun x => a + b * f x) = a + b * E f.
  Proof. intros F. now rewrite expect_add, expect_const, expect_scale by auto with bounded. Qed.

  Lemma expect_sum n (f : nat -> A -> R) : (forall i, (i < n)%nat -> is_bounded (f i)) ->
    E (fun x => sum n (fun i => f i x)) = sum n (fun i => E (f i)).
  Proof.
    induction n; intros H; cbn; [apply expect_const|].
    rewrite expect_add, IHn; auto with bounded.
  Qed.
End Expect.

(** No chance at all. *)
Definition surely {A} (x : A) : expectation A.
Proof. now refine {| expect f := f x |}. Defined.

Lemma bounded_expect {A B} (K : A -> expectation B) f :
  is_bounded f -> is_bounded (fun x => K x f).
Proof. intros [c F]. exists c. intros x. now apply expect_between. Qed.
#[export] Hint Resolve bounded_expect : bounded.

(** Draw x from E, and then the outcome from K x. *)
Definition bind {A B} (E : expectation A) (K : A -> expectation B) : expectation B.
Proof.
  refine {| expect f := E (fun x => K x f) |}; intros.
  - rewrite (expect_ext E _ (fun _ => c)); intros; apply expect_const.
  - rewrite <- expect_add by auto with bounded. apply expect_ext. intros. now apply expect_add.
  - rewrite <- expect_scale by auto with bounded. apply expect_ext. intros. now apply expect_scale.
  - apply expect_nonneg; auto using expect_nonneg with bounded.
Defined.

(** The outcome i < n with probability w i. *)
Definition weighted n (w : nat -> R) :
  (forall i, (i < n)%nat -> 0 <= w i) -> sum n w = 1 -> expectation nat.
Proof.
  intros W one. refine {| expect f := sum n (fun i => w i * f i) |}; intros.
  - rewrite (sum_ext n _ (fun i => c * w i)), sum_scale, one; intros; ring.
  - rewrite <- sum_add. apply sum_ext. intros. ring.
  - rewrite <- sum_scale. apply sum_ext. intros. ring.
  - apply sum_nonneg. auto using Rmult_le_pos.
Defined.

(** A fair coin. *)
Definition coin : expectation bool.
Proof.
  refine {| expect f := (f true + f false) / 2 |}; intros; try lra.
  generalize (H0 true) (H0 false). lra.
Defined.
