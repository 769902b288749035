(** Functions of uniform draws that have finite laws. *)

From Coquelicot Require Import Coquelicot.
From Gamecert Require Export FiniteLaws.

(** Under the draws P, the value of X has the law D. *)
Definition samples {W A} (P : draws W) (X : W -> A) (D : law A) : Prop :=
  forall f, P (fun w => f (X w)) (D f).

Lemma draws_eq {W} (P : draws W) f g m n : P f m -> (forall w, f w = g w) -> m = n -> P g n.
Proof. now intros H <-%functional_extensionality <-. Qed.

(** A larger function has no smaller mean. So a function has at most one. *)
Definition is_monotone {W} (P : draws W) : Prop :=
  forall f g m n, P f m -> P g n -> (forall w, f w <= g w) -> m <= n.

Lemma uniform_monotone : is_monotone uniform.
Proof. intros f g m n F G H. apply (is_RInt_le f g 0 1); auto using Rle_0_1. Qed.

Lemma both_monotone {V W} (P : draws V) (Q : draws W) :
  is_monotone P -> is_monotone Q -> is_monotone (both P Q).
Proof.
  intros HP HQ f g m n (a & A & F) (b & B & G) H. apply (HP a b); trivial. intros v.
  apply (HQ _ _ _ _ (A v) (B v)). auto.
Qed.

Lemma many_monotone {W} (P : draws W) (w : W) n : is_monotone P -> is_monotone (many n P).
Proof.
  intros H. induction n; intros f g a b F G L.
  - now rewrite <- (F (fun _ => w)), <- (G (fun _ => w)).
  - apply (both_monotone _ _ H IHn _ _ _ _ F G). auto.
Qed.

Lemma samples_both {V W A B} {P : draws V} {Q : draws W} {X : V -> A} {D}
    (Y : A -> W -> B) (K : A -> law B) :
  samples P X D -> (forall v, samples Q (Y (X v)) (K (X v))) ->
  samples (both P Q) (fun vw => (X (fst vw), Y (X (fst vw)) (snd vw)))
          (fun f => D (fun a => K a (fun b => f (a, b)))).
Proof.
  intros HX HY f. exists (fun v => K (X v) (fun b => f (X v, b))). split.
  - intros v. apply (HY v (fun b => f (X v, b))).
  - apply (HX (fun a => K a (fun b => f (a, b)))).
Qed.

Lemma samples_many {W A} (P : draws W) n : forall (X : nat -> W -> A) D,
  (forall i, (i < n)%nat -> samples P (X i) (D i)) ->
  samples (many n P) (fun w => table n (fun i => X i (w i))) (product D n).
Proof.
  induction n; intros X D H f; [easy|]. cbn [many product].
  assert (rest := IHn (fun i => X (S i)) (fun i => D (S i)) ltac:(intros; apply H; lia)).
  assert (all := samples_both (fun _ w => table n (fun i => X (S i) (w i)))
                   (fun _ => product (fun i => D (S i)) n) (H O ltac:(lia)) (fun _ => rest)).
  apply (draws_eq _ _ _ _ _ (all (fun al => f (fst al :: snd al)))); trivial.
  intros w. now rewrite table_first.
Qed.

Lemma level_integral (f : R -> R) a b c : a <= b -> (forall u, a < u < b -> f u = c) ->
  is_RInt f a b ((b - a) * c).
Proof.
  intros order H. apply is_RInt_ext with (fun _ => c); [|apply @is_RInt_const].
  rewrite Rmin_left, Rmax_right by trivial. symmetry. auto.
Qed.

Lemma two_levels cut x y f m : 0 <= cut <= 1 -> m = cut * x + (1 - cut) * y ->
  (forall u, 0 < u < cut -> f u = x) -> (forall u, cut < u < 1 -> f u = y) -> uniform f m.
Proof.
  intros [] -> X Y. rewrite <- (Rminus_0_r cut) at 1.
  apply (is_RInt_Chasles f 0 cut 1); now apply level_integral.
Qed.

Lemma weighted_index_lt n w u : (0 < n)%nat -> (weighted_index n w u < n)%nat.
Proof.
  enough (forall t i, (last_start w t i <= i)%nat) as H
    by (specialize (H (u * sum n w) (pred n)); unfold weighted_index; lia).
  induction i; cbn; [|destruct holds]; lia.
Qed.

Lemma sum_positive n w : (0 < n)%nat -> (forall i, 0 < w i) -> 0 < sum n w.
Proof. intros N W. eapply Rlt_le_trans, (term_le_sum n w O); auto using Rlt_le. Qed.

Lemma samples_weighted n w : (0 < n)%nat -> (forall i, 0 < w i) ->
  samples uniform (weighted_index n w) (proportional n w).
Proof.
  intros N W f. assert (P := sum_positive n w N W). unfold weighted_index, proportional.
  set (total := sum n w) in *.
  assert (start : forall i, 0 <= sum i w / total <= sum (S i) w / total).
  { intros i. generalize (sum_nonneg i w (fun j _ => Rlt_le _ _ (W j))) (W i)
      (Rinv_0_lt_compat _ P). cbn. unfold Rdiv. nra. }
  assert (H : forall i, is_RInt (fun u => f (last_start w (u * total) i)) 0 (sum (S i) w / total)
                                (sum (S i) (fun j => w j * f j) / total)).
  { induction i as [|i IH].
    - evar_last; [apply (level_integral _ _ _ (f O)); [apply start | easy] | cbn; field; lra].
    - evar_last; [eapply @is_RInt_Chasles with (b := sum (S i) w / total) |].
      + eapply is_RInt_ext; [|exact IH]. rewrite Rmin_left, Rmax_right by apply start.
        intros u [_ U%Rlt_div_r]; trivial. cbn [last_start]. now rewrite holds_false by lra.
      + apply (level_integral _ _ _ (f (S i))); [apply start|].
        intros u [U%Rlt_div_l _]; trivial. cbn [last_start]. now rewrite holds_true by lra.
      + unfold plus. cbn. field. lra. }
  specialize (H (pred n)). replace (S (pred n)) with n in H by lia. fold total in H.
  now replace (total / total) with 1 in H by (field; lra).
Qed.

Lemma samples_index n : (0 < n)%nat -> samples uniform (weighted_index n (fun _ => 1)) (average n).
Proof. intros N f. rewrite <- proportional_equal. apply samples_weighted; intros; trivial; lra. Qed.

Lemma weighted_index_ext n w w' u : (0 < n)%nat -> (forall i, (i < n)%nat -> w i = w' i) ->
  weighted_index n w u = weighted_index n w' u.
Proof.
  intros N same. unfold weighted_index. rewrite (sum_ext n w w' same).
  assert (H : (pred n < n)%nat) by lia. induction (pred n) as [|i IH]; trivial. cbn [last_start].
  rewrite IH, (sum_ext (S i) w w'); intros; try apply same; trivial; lia.
Qed.

(** n independent choices among K, of which choice t gains [f t]. *)
Lemma weighted_choices n K (w f : nat -> nat -> R) c : (0 < K)%nat -> (forall t k, 0 < w t k) ->
  many n uniform (fun u => c + sum n (fun t => f t (weighted_index K (w t) (u t))))
       (c + sum n (fun t => proportional K (w t) (f t))).
Proof.
  intros N W.
  assert (F : forall t, (t < n)%nat -> finite_law (fun k => (k < K)%nat) (proportional K (w t)))
    by (intros; apply finite_proportional; auto using Rlt_le, sum_positive).
  apply (draws_eq _ _ _ _ _ (samples_many _ n _ _ (fun t _ => samples_weighted K (w t) N (W t))
                               (fun l => c + sum n (fun t => f t (nth t l O))))).
  - intros u. f_equal. apply sum_ext. intros. now rewrite table_nth.
  - linear (finite_product _ n _ F). now rewrite (product_sum _ _ _ _ _ F).
Qed.
